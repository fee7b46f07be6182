# Briciu et al., the CNN column of Table 6. LaRoSeDa stands in for their corpus.
# The defaults are the paper's sizes: 15,000 words, 500 tokens, embedding 500, hidden layer 24.
title: Documents in two classes, CNN
dataset: laroseda
model: cnn
evaluation: {protocol: cv, folds: 5, repeats: 10}
published:
  - source: "Briciu et al., 2024, Table 6"
    dataset: RoProductReviews
    metric: [accuracy, f1_weighted]
    values:
      cnn: [0.930, 0.930]
