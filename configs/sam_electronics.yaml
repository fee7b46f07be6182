# Bagheri, Figure 8 and the EElectronics rows of Tables 9-11. Blitzer's reviews stand in.
title: JST, ASUM and SAM on electronics reviews
dataset: blitzer_electronics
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
  - dataset: EElectronics
    metric: accuracy
    figures:
      - source: "Bagheri, 2019, Table 9"
        note: The best of six numbers of aspects, picked on the labels that are scored.
        values: {sam/aspects=50: 0.8679, jst/aspects=10: 0.7029, asum/aspects=20: 0.7953}
      - source: "Bagheri, 2019, Table 10"
        values: {sam/aspects=10: 0.8151, jst/aspects=10: 0.7029, asum/aspects=10: 0.7557}
      - source: "Bagheri, 2019, Table 11"
        values: {sam/aspects=50: 0.8679, jst/aspects=50: 0.6732, asum/aspects=50: 0.7821}
      - source: "Bagheri, 2019, section 5.6.2"
        values: {sam/aspects=1: 0.7227, jst/aspects=1: 0.6699, asum/aspects=1: 0.7227}
