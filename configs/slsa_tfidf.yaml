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
