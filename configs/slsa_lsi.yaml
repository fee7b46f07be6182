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
published:
  - source: "Briciu et al., 2024, Table 9"
    dataset: RoProductReviews, sentences
    metric: [accuracy, f1_weighted]
    values:
      svm/stopwords=remove: [0.663, 0.637]
      svm/stopwords=keep: [0.724, 0.693]
      logistic_regression/stopwords=remove: [0.660, 0.633]
      logistic_regression/stopwords=keep: [0.713, 0.681]
      random_forest/stopwords=remove: [0.699, 0.675]
      random_forest/stopwords=keep: [0.728, 0.701]
      naive_bayes/stopwords=remove: [0.609, 0.584]
      naive_bayes/stopwords=keep: [0.669, 0.639]
