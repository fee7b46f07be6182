# Kaminska et al., the emotion columns of Tables 1 and 2, for the terms of tweets.
# One stage, so the three systems coincide.
title: Fuzzy-rough emotions of terms
task: pipeline
dataset: abea_tweets
representation: {name: transformer, pooling: term}
evaluation: {protocol: holdout}
tune:
  model: [frnn_owa, frovoco]
  representation.span: [term, sentence, merged, window5]
  model.k: [1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29]
stages:
  - {name: emotion, cost: emotion}
