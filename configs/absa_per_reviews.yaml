# Banjar et al., Table 8: polarity of book and DVD reviews, beside plain PMI and SentiWordNet.
title: ABSA-PER on Amazon reviews
preprocess: {mentions: remove, digits: remove, punctuation: remove}
evaluation: {protocol: cv, folds: 5}
variants:
  absa_per:   # the paper's phrases and cleaning
    model: {name: absa_per, phrases: paper}
    preprocess.stopwords: remove
    preprocess.stem: true
  absa_per_plus: {model: absa_per}   # the model's defaults
  pmi: {model: pmi}
  lexicon: {model: lexicon}
grid:
  dataset: [blitzer_books, blitzer_dvd]
published:
  - source: "Banjar et al., 2021, abstract"
    method: ABSA-PER
    dataset: not named by the paper
    metric: accuracy
    values: {absa_per/blitzer_books: 0.865, absa_per/blitzer_dvd: 0.865}
