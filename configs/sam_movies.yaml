# Bagheri, Figure 10 and the EMovies rows of Tables 9-11, on the paper's own data.
title: JST, ASUM and SAM on film reviews
dataset: movie_reviews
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
  - dataset: movie_reviews
    metric: accuracy
    figures:
      - source: "Bagheri, 2019, Table 9"
        note: The best of six numbers of aspects, picked on the labels that are scored.
        values: {sam/aspects=10: 0.7877, jst/aspects=1: 0.7331, asum/aspects=1: 0.7494}
      - source: "Bagheri, 2019, Table 10"
        values: {sam/aspects=10: 0.7877, jst/aspects=10: 0.6785, asum/aspects=10: 0.5603}
      - source: "Bagheri, 2019, Table 11"
        values: {sam/aspects=50: 0.6756, jst/aspects=50: 0.6435, asum/aspects=50: 0.5000}
