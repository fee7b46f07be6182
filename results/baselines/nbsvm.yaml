# best_laroseda_stars, shortened.
dataset: {name: laroseda, label: starRating, limit: 4000}
preprocess: {diacritics: remove}
model: {name: nbsvm, c: 0.05}
evaluation: {protocol: holdout, metric: f1_macro}
save: none
