# Pang and Lee's 2,000 film reviews in ten folds: NBSVM, as in Wang and Manning (2012).
# There is no separate training set, so each fold chooses its options on its own training part.
title: Film reviews, NBSVM
dataset: movie_reviews
model: nbsvm
evaluation: {protocol: cv, folds: 10, inner_folds: 3, metric: accuracy}
tune:
  representation.words: [2, 3]
  representation.characters: [0, 5]
  model.c: [1, 30]
published:
  - {method: NBSVM, variant: nbsvm, dataset: movie_reviews, metric: accuracy, value: 0.8945, source: "Wang and Manning, 2012", note: It is on other folds.}
