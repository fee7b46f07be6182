# A linear model on the mean of word2vec vectors.
# tolerance: 0.03, since another processor's rounding can send the fit another way
dataset: {name: laroseda, limit: 5000}
representation: {name: word2vec, epochs: 10}
model: logistic_regression
evaluation: {protocol: holdout}
save: none
