# Negative against positive on LaRoSeDa's official test set: NBSVM. The titles are mostly the
# shop's presets and nearly give the label away, so the table also has the reviews without them.
# The options were chosen by cross-validation within the training set.
title: LaRoSeDa in two classes, NBSVM
dataset: laroseda
preprocess: {diacritics: remove}
model: {name: nbsvm, c: 0.1}
evaluation: {protocol: holdout, metric: accuracy}
variants:
  with_titles: {}
  without_titles: {dataset.text: content, model.c: 0.3}
published:
  - {method: RoBERT, variant: with_titles, dataset: laroseda, metric: accuracy, value: 0.983, source: Quoted second-hand}
  - {method: With augmentation, variant: with_titles, dataset: laroseda, metric: accuracy, value: 0.991, source: Quoted second-hand}
