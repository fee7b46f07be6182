# Beyond Bagheri's Table 9: label-free self-training beside its own start, with the same settings
# on both data sets. They hold as many positive as negative reviews, and `even` says so to the model.
title: Label-free self-training
evaluation: {protocol: all}
grid:
  dataset: [movie_reviews, blitzer_electronics]
  model:
    lexicon_alone: {name: self_training, rounds: 0}
    self_training: {name: self_training}
  model.positive_share: {estimated: null, even: 0.5}
published:
  - method: SAM
    dataset: movie_reviews
    metric: accuracy
    value: 0.7877
    source: "Bagheri, 2019, Table 9"
    note: SAM has 40 seed words, and self-training has the thousands of Hu and Liu's lexicon.
