# Aspect terms on the official SemEval-2014 test sets, by exact span: fine-tuned RoBERTa-base.
# The saved model is the first variant's; for the other, add --set save=laptops.
title: Aspect terms, fine-tuned RoBERTa
task: extraction
dataset: semeval14_restaurants
model: {name: finetune, encoder: FacebookAI/roberta-base, epochs: 4, cores: 1}
evaluation: {protocol: holdout, metric: span_f1}
grid:
  dataset: {restaurants: semeval14_restaurants, laptops: semeval14_laptops}
published:
  - {method: PyABSA, variant: restaurants, dataset: semeval14_restaurants, metric: span_f1, value: 0.871, source: Quoted second-hand}
  - {method: ACE, variant: laptops, dataset: semeval14_laptops, metric: span_f1, value: 0.874, source: Quoted second-hand}
