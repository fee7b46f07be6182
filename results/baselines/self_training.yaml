# self_training, shortened, from each of its starts.
dataset: {name: blitzer_electronics, limit: 600}
model: {name: self_training, positive_share: 0.5}
evaluation: {protocol: all}
save: none
grid:
  model.start: [lexicon, sam]
