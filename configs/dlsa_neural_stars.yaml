# Briciu et al., Table 7: star ratings with all four networks. LaRoSeDa has 1, 2, 4 and 5 stars;
# for all five, add --set dataset=emag or --set dataset=restaurant_reviews.
title: Documents by stars, neural networks
dataset: {name: laroseda, label: starRating}
evaluation: {protocol: cv, folds: 5, repeats: 10}
grid:
  model: [gap, lstm, gru, cnn]
published:
  - source: "Briciu et al., 2024, Table 7"
    dataset: RoProductReviews
    metric: [accuracy, f1_weighted]
    note: It has five classes.
    values:
      gap: [0.652, 0.652]
      lstm: [0.722, 0.722]
      gru: [0.739, 0.740]
      cnn: [0.767, 0.767]
