# Every classical model on TF-IDF and on LSI.
# tolerance: 0.02, since another processor's rounding can send the fit another way
dataset: {name: laroseda, limit: 3000}
evaluation: {protocol: cv, folds: 3}
save: none
grid:
  model: [svm, random_forest, logistic_regression, naive_bayes, knn, voted_perceptron, mlp]
  representation: [tfidf, lsi]
