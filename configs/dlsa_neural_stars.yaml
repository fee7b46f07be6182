# Briciu et al., Table 7: star ratings with all four networks. LaRoSeDa has 1, 2, 4 and 5 stars;
# for all five, add --set dataset=emag or --set dataset=restaurant_reviews.
title: Documents by stars, neural networks
dataset: {name: laroseda, label: starRating}
evaluation: {protocol: cv, folds: 5, repeats: 10}
grid:
  model: [gap, lstm, gru, cnn]
