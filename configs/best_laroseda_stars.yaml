# 1, 2, 4 or 5 stars on LaRoSeDa's official test set: NBSVM, with the titles and without them.
# The options were chosen by cross-validation within the training set.
title: LaRoSeDa in four classes, NBSVM
dataset: {name: laroseda, label: starRating}
preprocess: {diacritics: remove}
model: {name: nbsvm, c: 0.05}
evaluation: {protocol: holdout, metric: f1_macro}
variants:
  with_titles: {}
  without_titles: {dataset.text: content, model.c: 0.1, model.class_weight: balanced}
published:
  - {method: DistilBERT-ro, variant: with_titles, dataset: laroseda, metric: f1_macro, value: 0.805, source: Quoted second-hand, note: One of its model cards gives 0.830.}
