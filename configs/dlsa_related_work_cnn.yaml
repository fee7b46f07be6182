# Briciu et al., the last row of Table 14: the CNN on film reviews, in one round of ten folds.
# Their Romanian film reviews aren't public, so the English movie_reviews stand in.
title: The CNN on film reviews
dataset: movie_reviews
model: cnn
evaluation: {protocol: cv, folds: 10, metric: recall_weighted}
published:
  - source: "Briciu et al., 2024, Table 14"
    dataset: Romanian film reviews
    metric: [precision_weighted, recall_weighted]
    values:
      cnn: [0.756, 0.534]
