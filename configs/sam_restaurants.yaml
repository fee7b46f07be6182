# Bagheri, Tables 7 and 8, Figure 9 and the ERestaurants rows of Tables 9-11, on other reviews.
title: JST, ASUM and SAM on restaurant reviews
dataset:
  name: restaurant_reviews
  classes: {negative: [1, 2], positive: [4, 5]}
  balance: true
  limit: 2000
representation: {min_texts: 5}
model: {max_burstiness: null}  # every word stays: these tables are about the aspects
evaluation: {protocol: all, repeats: 3}
grid:
  model: [jst, asum, sam]
  model.aspects: [1, 5, 10, 20, 50, 80]
