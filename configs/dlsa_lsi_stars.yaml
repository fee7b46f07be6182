# Briciu et al., Table 5: star ratings from LSI. LaRoSeDa has 1, 2, 4 and 5 stars;
# for all five, add --set dataset=emag or --set dataset=restaurant_reviews.
title: Documents by stars, LSI
dataset: {name: laroseda, label: starRating}
representation: {name: lsi, dimensions: 30}
evaluation: {protocol: cv, folds: 5, repeats: 10}
grid:
  model: [svm, random_forest, logistic_regression, mlp]
published:
  - source: "Briciu et al., 2024, Table 5"
    dataset: RoProductReviews
    metric: [accuracy, f1_weighted]
    note: It has five classes.
    values:
      svm: [0.660, 0.663]
      random_forest: [0.660, 0.665]
      logistic_regression: [0.689, 0.690]
      mlp: [0.675, 0.676]
