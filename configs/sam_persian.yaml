# Bagheri, Figure 11 and the PElectronics rows of Tables 9-11, on other Digikala reviews.
title: JST, ASUM and SAM on Persian reviews
dataset:
  name: digikala
  classes: {negative: [3], positive: [1]}
  balance: true
representation: {min_texts: 5}
model: {max_burstiness: 1.08}  # chosen on blitzer_dvd; null keeps the subjects among the topics
evaluation: {protocol: all, repeats: 3}
grid:
  model: [jst, asum, sam]
  model.aspects: [1, 5, 10, 20, 50, 80]
