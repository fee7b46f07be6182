# Briciu et al., Table 4: two-class documents from LSI. LaRoSeDa stands in for their corpus.
title: Documents in two classes, LSI
dataset: laroseda
representation: {name: lsi, dimensions: 30}
evaluation: {protocol: cv, folds: 5, repeats: 10}
grid:
  model: [svm, random_forest, logistic_regression, voted_perceptron]
published:
  - source: "Briciu et al., 2024, Table 4"
    dataset: RoProductReviews
    metric: [accuracy, f1_weighted]
    values:
      svm: [0.878, 0.878]
      random_forest: [0.880, 0.880]
      logistic_regression: [0.893, 0.893]
      voted_perceptron: [0.891, 0.891]
