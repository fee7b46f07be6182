# Banjar et al., Figure 10: accuracy on reviews, tweets and annotated aspects, in one chart.
# The Amazon reviews have no test part, so a fifth of them is held out.
title: ABSA-PER on all its kinds of data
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
  dataset:
    blitzer_books: blitzer_books
    blitzer_dvd: blitzer_dvd
    semeval17_tweets: {name: semeval17_tweets, drop: [links, retweets]}
    semeval14_restaurants: semeval14_restaurants
save: none
published:
  - source: "Banjar et al., 2021, abstract"
    method: ABSA-PER
    dataset: not named by the paper
    metric: accuracy
    value: 0.865
