# Banjar et al., Table 8: polarity of book and DVD reviews, beside plain PMI and SentiWordNet.
title: ABSA-PER on Amazon reviews
evaluation: {protocol: cv, folds: 5}
grid:
  dataset: [blitzer_books, blitzer_dvd]
  model: [absa_per, pmi, lexicon]
