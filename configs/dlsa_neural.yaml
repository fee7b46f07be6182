# Briciu et al., Table 6: two-class documents with all four networks.
# LaRoSeDa stands in for their corpus.
title: Documents in two classes, neural networks
dataset: laroseda
evaluation: {protocol: cv, folds: 5, repeats: 10}
grid:
  model: [lstm, gru, cnn, gap]
