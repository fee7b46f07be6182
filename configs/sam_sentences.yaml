# Bagheri's equations let each phrase draw an aspect, as `sam` does in the other configs. The prose
# gives all the words of a sentence one aspect. This is that reading, for Table 10.
title: SAM with one aspect for each sentence
representation: {min_texts: 5}
model:
  name: sam
  aspects: 10
  aspect_per: sentence
  sentiment_per: phrase
  start: random
  samples: 1
  labels: chain
evaluation: {protocol: all, repeats: 3}
grid:
  dataset: [movie_reviews, blitzer_electronics]
published:
  - source: "Bagheri, 2019, Table 10"
    method: SAM
    metric: accuracy
    figures:
      - {dataset: movie_reviews, variant: movie_reviews, value: 0.7877}
      - {dataset: EElectronics, variant: blitzer_electronics, value: 0.8151}
