# crf_terms, shortened.
task: extraction
dataset: {name: semeval14_restaurants, limit: 1500}
evaluation: {protocol: holdout}
save: none
variants:
  crf: {model: {name: crf, lexicons: true}}
  crf_untagged: {model: crf, annotate: none}
