# category_detection, shortened: the vectors learn from the training sentences alone.
# tolerance: 0.05, since another processor's rounding can send the fit another way
dataset:
  name: semeval14_restaurants
  unit: sentence
  label: category
  classes: {food: food, service: service, price: price, ambience: ambience}
model:
  name: category_detection
  categories:
    food: [food, dish, taste, flavor, menu, pizza, chicken, sushi, dessert, delicious]
    service: [service, staff, waiter, waitress, server, manager, friendly, rude, wait, attentive]
    price: [price, cost, money, value, bill, cheap, expensive, affordable, overpriced, reasonable]
    ambience: [ambience, atmosphere, decor, music, interior, room, seating, cozy, romantic, noisy]
evaluation: {protocol: holdout, metric: f1_macro}
save: none
