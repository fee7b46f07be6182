# self_training, shortened, from each of its starts.
# tolerance: 0.02, since another processor's rounding can send the fit another way
dataset: {name: blitzer_electronics, limit: 600}
model: {name: self_training, positive_share: 0.5}
evaluation: {protocol: all}
save: none
grid:
  model.start: [lexicon, sam]
