# What int8 vectors cost in score, by cross-validation on SemEval-2014's training part alone.
# For another encoder: --set representation.encoder=FacebookAI/roberta-base
title: Frozen vectors in int8 and in float32
dataset: {name: semeval14_restaurants, where: {part: train}}
representation: {name: transformer, pooling: mean, device: cpu}
evaluation: {protocol: cv, folds: 5, repeats: 2, metric: f1_weighted}
save: none
grid:
  model: [frnn_owa, frovoco, logistic_regression]
  representation.precision: {int8: int8, float32: float32}
