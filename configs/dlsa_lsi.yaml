# Briciu et al., Table 4: two-class documents from LSI. LaRoSeDa stands in for their corpus.
title: Documents in two classes, LSI
dataset: laroseda
representation: {name: lsi, dimensions: 30}
evaluation: {protocol: cv, folds: 5, repeats: 10}
grid:
  model: [svm, random_forest, logistic_regression, voted_perceptron]
