# Briciu et al., Table 6: two-class documents with all four networks.
# LaRoSeDa stands in for their corpus.
title: Documents in two classes, neural networks
dataset: laroseda
evaluation: {protocol: cv, folds: 5, repeats: 10}
grid:
  model: [lstm, gru, cnn, gap]
published:
  - source: "Briciu et al., 2024, Table 6"
    dataset: RoProductReviews
    metric: [accuracy, f1_weighted]
    values:
      lstm: [0.918, 0.918]
      gru: [0.920, 0.920]
      cnn: [0.930, 0.930]
      gap: [0.918, 0.918]
