# Briciu et al., Table 8: three-class sentences from TF-IDF, with and without stop words.
# The short eMAG texts stand in for their sentences; --set dataset=sentipers gives Persian ones.
title: Sentences in three classes, TF-IDF
dataset:
  name: emag
  classes: {negative: [1, 2], neutral: [3], positive: [4, 5]}
representation: tfidf
evaluation: {protocol: cv, folds: 5, repeats: 10}
grid:
  model: [svm, logistic_regression, random_forest, naive_bayes]
  preprocess.stopwords: [remove, keep]
published:
  - source: "Briciu et al., 2024, Table 8"
    dataset: RoProductReviews, sentences
    metric: [accuracy, f1_weighted]
    values:
      svm/stopwords=remove: [0.774, 0.743]
      svm/stopwords=keep: [0.804, 0.770]
      logistic_regression/stopwords=remove: [0.778, 0.745]
      logistic_regression/stopwords=keep: [0.805, 0.771]
      random_forest/stopwords=remove: [0.751, 0.728]
      random_forest/stopwords=keep: [0.771, 0.748]
      naive_bayes/stopwords=remove: [0.663, 0.621]
      naive_bayes/stopwords=keep: [0.668, 0.637]
