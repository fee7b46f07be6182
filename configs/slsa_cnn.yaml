# Briciu et al., Table 10: three-class sentences with the CNN.
title: Sentences in three classes, CNN
dataset:
  name: emag
  classes: {negative: [1, 2], neutral: [3], positive: [4, 5]}
model: cnn
evaluation: {protocol: cv, folds: 5, repeats: 10}
