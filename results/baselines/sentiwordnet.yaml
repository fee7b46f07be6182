# SentiWordNet scores in English and Romanian.
representation: sentiwordnet
model: logistic_regression
evaluation: {protocol: cv, folds: 3}
save: none
grid:
  dataset:
    english: blitzer_electronics
    romanian: {name: laroseda, limit: 2000}
