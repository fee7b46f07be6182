# Briciu et al., Table 14: LSI against SentiWordNet scores. Their Romanian film reviews aren't
# public, so the English movie_reviews stand in.
title: LSI against SentiWordNet
dataset: movie_reviews
evaluation: {protocol: cv, folds: 10, repeats: 10, metric: recall_weighted}
grid:
  model: [svm, random_forest, knn, naive_bayes]
  representation: [lsi, sentiwordnet]
on_sample: [dataset=sample_ro]  # RoWordNet needs no download
