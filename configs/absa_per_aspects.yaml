# Banjar et al., Table 7: accuracy of CAC's aspect extraction over the candidate nouns.
# Its Amazon reviews have no gold aspects, so SemEval-2014 stands in.
title: Aspect extraction by CAC
task: extraction
# Chosen by accuracy over nouns, the threshold would reward finding almost nothing.
evaluation: {protocol: holdout, metric: span_f1, inner_folds: 3}
variants:
  cac: {model: cac, tune: {model.threshold: [0.8, 0.9, 1.0, 1.1, 1.5]}}
  frequency: {model: frequency}
  kbae: {model: kbae}
grid:
  dataset: [semeval14_restaurants, semeval14_laptops]
