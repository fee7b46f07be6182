# A first table, on the shipped sample: three models, and which differences are real.
title: Quick start
dataset: sample_en
evaluation: {protocol: cv, folds: 5, repeats: 3}
grid:
  model: [logistic_regression, svm, naive_bayes]
