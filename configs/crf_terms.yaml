# SemEval-2014, subtask 1: span F1 of the CRF on the official test sets, with and without a tagger.
title: Aspect terms by CRF
task: extraction
evaluation: {protocol: holdout}
variants:
  crf: {model: {name: crf, lexicons: true}}
  crf_untagged: {model: crf, annotate: none}
grid:
  dataset: [semeval14_restaurants, semeval14_laptops]
