# Briciu et al., Table 14: LSI against SentiWordNet scores. Their Romanian film reviews aren't
# public, so the English movie_reviews stand in.
title: LSI against SentiWordNet
dataset: movie_reviews
evaluation: {protocol: cv, folds: 10, repeats: 10, metric: recall_weighted}
grid:
  model: [svm, random_forest, knn, naive_bayes]
  representation: [lsi, sentiwordnet]
on_sample: [dataset=sample_ro]  # RoWordNet needs no download
published:
  - source: "Briciu et al., 2024, Table 14"
    dataset: Romanian film reviews
    metric: [precision_weighted, recall_weighted]
    note: Its classifiers are Weka's, and its SentiWordNet rows are quoted from Russu et al.
    values:
      svm/lsi: [0.794, 0.789]
      svm/sentiwordnet: [0.795, 0.795]
      random_forest/lsi: [0.784, 0.783]
      random_forest/sentiwordnet: [0.735, 0.732]
      knn/lsi: [0.704, 0.704]
      knn/sentiwordnet: [0.671, 0.646]
      naive_bayes/lsi: [0.746, 0.743]
      naive_bayes/sentiwordnet: [0.818, 0.818]
