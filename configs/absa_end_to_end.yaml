# Terms and their polarity from raw text, as one saved model: a table of end-to-end scores, where
# span and polarity must both be right. Either stage takes any model of its task.
title: Aspect terms and polarity, end to end
task: pipeline
dataset: semeval14_restaurants
representation: {name: tfidf, span: context}
model: logistic_regression
evaluation: {protocol: holdout}
stages:
  - {name: terms, task: extraction, model: crf}
  - name: sentiment
    classes: {negative: negative, neutral: neutral, positive: positive}
