# absa_end_to_end, shortened.
task: pipeline
dataset: {name: semeval14_restaurants, limit: 1200}
model: logistic_regression
evaluation: {protocol: holdout}
save: none
stages:
  - {name: terms, task: extraction, model: crf}
  - name: sentiment
    classes: {negative: negative, neutral: neutral, positive: positive}
