# Briciu et al., Table 10: three-class sentences with the CNN.
title: Sentences in three classes, CNN
dataset:
  name: emag
  classes: {negative: [1, 2], neutral: [3], positive: [4, 5]}
model: cnn
evaluation: {protocol: cv, folds: 5, repeats: 10}
published:
  - source: "Briciu et al., 2024, Table 10"
    dataset: RoProductReviews, sentences
    metric: [accuracy, f1_weighted]
    values:
      cnn: [0.790, 0.781]
