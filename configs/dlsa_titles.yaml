# Briciu et al., Figures 1a and 2a: logistic regression on LSI against the CNN. The paper puts each
# title before its review. LaRoSeDa's titles nearly give the label away, so both run without them too.
# For Figures 1b and 2b, add --set dataset.label=starRating.
title: Logistic regression and the CNN, with and without titles
dataset: laroseda
evaluation: {protocol: cv, folds: 5, repeats: 2}
variants:
  logistic_regression: {model: logistic_regression, representation: {name: lsi, dimensions: 30}}
  cnn: {model: cnn}
grid:
  dataset.text: {titles: [title, content], no_titles: content}
published:
  - source: "Briciu et al., 2024, Tables 4 and 6"
    dataset: RoProductReviews
    metric: [accuracy, f1_weighted]
    note: They are of two classes.
    values:
      logistic_regression/titles: [0.893, 0.893]
      cnn/titles: [0.930, 0.930]
