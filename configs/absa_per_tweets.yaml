# Banjar et al., Table 9 and Figure 9: polarity of tweets, beside plain PMI and SentiWordNet.
title: ABSA-PER on tweets
dataset: {name: semeval17_tweets, drop: [links, retweets]}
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
published:
  - source: "Banjar et al., 2021, abstract"
    method: ABSA-PER
    dataset: not named by the paper
    metric: accuracy
    values: {absa_per: 0.865}
