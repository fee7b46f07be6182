# best_polarity, shortened. In float32 on one core, so that the hardware changes little.
# tolerance: 0.06, since another processor's rounding can send the fit another way
dataset: {name: semeval14_restaurants, limit: 600}
model:
  name: finetune
  encoder: sentence-transformers/all-MiniLM-L6-v2
  epochs: 3
  learning_rate: 0.0001
  device: cpu
  precision: float32
  cores: 1
evaluation: {protocol: holdout, metric: accuracy}
save: none
