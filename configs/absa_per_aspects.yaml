# Banjar et al., Table 7: accuracy of CAC's aspect extraction over the candidate nouns.
# Its Amazon reviews have no gold aspects, so SemEval-2014 stands in.
title: Aspect extraction by CAC
task: extraction
evaluation: {protocol: holdout, metric: noun_accuracy, inner_folds: 3}
variants:
  cac: {model: cac, tune: {model.threshold: [0.7, 0.8, 0.9, 1.0, 1.2]}}
  frequency: {model: frequency}
  kbae: {model: kbae}
grid:
  dataset: [semeval14_restaurants, semeval14_laptops]
