# Pang and Lee's 2,000 film reviews in ten folds: NBSVM, as in Wang and Manning (2012).
# Every option is at its default, and those were chosen on other data.
title: Film reviews, NBSVM
dataset: movie_reviews
model: nbsvm
evaluation: {protocol: cv, folds: 10, metric: accuracy}
