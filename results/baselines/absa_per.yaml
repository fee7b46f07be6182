# absa_per_reviews, shortened.
dataset: {name: blitzer_books, limit: 600}
evaluation: {protocol: cv, folds: 3}
save: none
grid:
  model: [absa_per, pmi, lexicon]
