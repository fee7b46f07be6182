# Banjar et al., Tables 9 and 10: polarity of tweets, beside plain PMI and SentiWordNet.
title: ABSA-PER on tweets
dataset: {name: semeval17_tweets, drop: [links, retweets]}
preprocess: {mentions: remove, digits: remove, punctuation: remove}
evaluation: {protocol: holdout}
grid:
  model: [absa_per, pmi, lexicon]
