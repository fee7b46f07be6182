# Bagheri, Tables 7 and 8, Figure 9 and the ERestaurants rows of Tables 9-11, on other reviews.
title: JST, ASUM and SAM on restaurant reviews
dataset:
  name: restaurant_reviews
  classes: {negative: [1, 2], positive: [4, 5]}
  balance: true
  limit: 2000
representation: {min_texts: 5}
evaluation: {protocol: all, repeats: 3}
grid:
  model:
    # The paper's settings. Its priors, seeds and 1,000 sweeps are the defaults.
    jst: {name: jst, start: random, samples: 1, labels: chain}
    asum: {name: asum, start: random, samples: 1, labels: chain}
    sam: {name: sam, start: random, samples: 1, labels: chain}
    # Ours, with the same 40 seeds. Their settings were chosen on blitzer_dvd and blitzer_books.
    jst_plus: {name: jst_plus}
    sam_plus: {name: sam_plus}
  model.aspects: [1, 5, 10, 20, 50, 80]
published:
  - dataset: ERestaurants
    metric: accuracy
    figures:
      - source: "Bagheri, 2019, Table 9"
        note: The best of six numbers of aspects, picked on the labels that are scored.
        values: {sam/aspects=50: 0.8369, jst/aspects=1: 0.7285, asum/aspects=10: 0.7753}
      - source: "Bagheri, 2019, Table 10"
        values: {sam/aspects=10: 0.8265, jst/aspects=10: 0.6579, asum/aspects=10: 0.7753}
      - source: "Bagheri, 2019, Table 11"
        values: {sam/aspects=50: 0.8369, jst/aspects=50: 0.6574, asum/aspects=50: 0.7600}
