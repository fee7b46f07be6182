# Briciu et al., Table 9: three-class sentences from LSI, with and without stop words.
title: Sentences in three classes, LSI
dataset:
  name: emag
  classes: {negative: [1, 2], neutral: [3], positive: [4, 5]}
representation: {name: lsi, dimensions: 10}
evaluation: {protocol: cv, folds: 5, repeats: 10}
grid:
  model: [svm, logistic_regression, random_forest, naive_bayes]
  preprocess.stopwords: [remove, keep]
