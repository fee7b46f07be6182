# Banjar et al., Table 10: agreement with the three-class polarity that people gave to aspects.
# Its Trustpilot reviews aren't public, so the annotated terms of SemEval-2014 stand in.
title: ABSA-PER against people's annotations
preprocess: {mentions: remove, digits: remove, punctuation: remove}
evaluation: {protocol: holdout}
variants:
  absa_per:   # the paper's phrases and cleaning
    model: {name: absa_per, phrases: paper}
    preprocess.stopwords: remove
    preprocess.stem: true
  absa_per_plus: {model: absa_per}   # the model's defaults
  pmi: {model: pmi}
  lexicon: {model: lexicon}
grid:
  dataset: [semeval14_restaurants, semeval14_laptops]
