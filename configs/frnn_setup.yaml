# Kaminska et al., Table 1: the best model, span and k for aspect polarity, chosen by five-fold
# cross-validation on the training part. SemEval-2014 stands in for their corpus.
# Without the transformers extra: --set representation=tfidf
title: Fuzzy-rough aspect polarity, tuned
dataset: semeval14_restaurants
evaluation: {protocol: holdout, metric: f1_weighted, inner_folds: 5}
grid:
  representation:
    term_tokens: {name: transformer, pooling: term}  # the term, as read within its span
    all_tokens: {name: transformer, pooling: mean}   # the whole span, as in the paper
tune:
  model: [frnn_owa, frovoco]
  representation.span: [term, sentence, merged, window3, window5, window3_mean, window5_mean, context]
  model.k: [1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29]
