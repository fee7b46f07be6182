# frnn_pipeline, shortened. In float32 on the CPU, so that the hardware changes little.
# tolerance: 0.02, since another processor's rounding can send the fit another way
task: pipeline
dataset: {name: semeval16_restaurants, limit: 1200}
representation:
  name: transformer
  encoder: sentence-transformers/all-MiniLM-L6-v2
  pooling: term
  precision: float32
  device: cpu
evaluation: {protocol: holdout, inner_folds: 3}
save: none
grid:
  model: [frnn_owa, frovoco]
tune:
  model.k: [3, 9, 21]
stages:
  - {name: category, main: "#"}
  - {name: sentiment, cost: sentiment}
