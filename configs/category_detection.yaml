# Briciu et al., Table 13, scored against gold: each sentence's category from ten words for each.
# `word_similarity` is the paper's method, which compares mean vectors. The `_plus` variant lets
# each word vote, and learns from its own output. The paper gives examples and no score.
title: Category detection from word lists
dataset:
  name: semeval14_restaurants
  unit: sentence
  label: category
  classes: {food: food, service: service, price: price, ambience: ambience}
representation: {name: lemma_vectors, also_learn_from: restaurant_reviews}
model:
  name: category_detection
  categories:
    food: [food, dish, taste, flavor, menu, pizza, chicken, sushi, dessert, delicious]
    service: [service, staff, waiter, waitress, server, manager, friendly, rude, wait, attentive]
    price: [price, cost, money, value, bill, cheap, expensive, affordable, overpriced, reasonable]
    ambience: [ambience, atmosphere, decor, music, interior, room, seating, cozy, romantic, noisy]
evaluation: {protocol: holdout, metric: f1_macro}
variants:
  word_similarity: {model.similarity: centre, model.feedback: 0, model.prior: 0}
  word_similarity_plus: {}
save: word_similarity_plus
on_sample:
  - representation.also_learn_from=null
  - "dataset={name: sample_en, unit: aspect, label: category, classes: {food: product, service: service, price: price, ambience: ambience}}"
