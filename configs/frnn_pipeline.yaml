# Kaminska et al., Tables 1 and 2: main category, then sentiment. SemEval-2016 stands in for their
# corpus. It has no emotions, so Systems 1 and 2 coincide.
# Without the transformers extra: --set representation=tfidf
title: Fuzzy-rough pipeline, category and sentiment
task: pipeline
dataset: semeval16_restaurants
representation: transformer
evaluation: {protocol: holdout}
tune:
  model: [frnn_owa, frovoco]
  representation.span: [term, sentence, merged, window3, window5, window3_mean, window5_mean]
  model.k: [1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29]
stages:
  - {name: category, main: "#"}  # FOOD#QUALITY is food
  - {name: sentiment, cost: sentiment}
