# Briciu et al., Figure 4: the CNN against logistic regression on TF-IDF, for three-class sentences.
# The short eMAG texts stand in for their sentences.
title: Sentences in three classes, the CNN and logistic regression
dataset:
  name: emag
  classes: {negative: [1, 2], neutral: [3], positive: [4, 5]}
evaluation: {protocol: cv, folds: 5, repeats: 10}
grid:
  model: [cnn, logistic_regression]
published:
  - source: "Briciu et al., 2024, Tables 8 and 10"
    dataset: RoProductReviews, sentences
    metric: [accuracy, f1_weighted]
    values:
      cnn: [0.790, 0.781]
      logistic_regression: [0.805, 0.771]
