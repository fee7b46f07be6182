# Bagheri, Figure 8 and the EElectronics rows of Tables 9-11. Blitzer's reviews stand in.
title: JST, ASUM and SAM on electronics reviews
dataset: blitzer_electronics
representation: {min_texts: 5}
model: {max_burstiness: 1.08}  # chosen on blitzer_dvd; null keeps the subjects among the topics
evaluation: {protocol: all, repeats: 3}
grid:
  model: [jst, asum, sam]
  model.aspects: [1, 5, 10, 20, 50, 80]
