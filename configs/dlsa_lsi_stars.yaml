# Briciu et al., Table 5: star ratings from LSI. LaRoSeDa has 1, 2, 4 and 5 stars;
# for all five, add --set dataset=emag or --set dataset=restaurant_reviews.
title: Documents by stars, LSI
dataset: {name: laroseda, label: starRating}
representation: {name: lsi, dimensions: 30}
evaluation: {protocol: cv, folds: 5, repeats: 10}
grid:
  model: [svm, random_forest, logistic_regression, mlp]
