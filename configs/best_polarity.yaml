# Aspect polarity on the official SemEval-2014 test sets, in three classes: fine-tuned RoBERTa-base.
# The saved model is the first variant's; for the other, add --set save=laptops.
title: Aspect polarity, fine-tuned RoBERTa
dataset: semeval14_restaurants
model: {name: finetune, encoder: FacebookAI/roberta-base, epochs: 6, cores: 1}
evaluation: {protocol: holdout, metric: accuracy}
grid:
  dataset: {restaurants: semeval14_restaurants, laptops: semeval14_laptops}
published:
  - {method: PyABSA, variant: restaurants, dataset: semeval14_restaurants, metric: accuracy, value: 0.890, source: Quoted second-hand}
  - {method: PyABSA, variant: laptops, dataset: semeval14_laptops, metric: accuracy, value: 0.848, source: Quoted second-hand}
