# Category detection on SemEval-2014's restaurants: fine-tuned RoBERTa-base, one seed, beside a
# linear model. There is no dev set, so the training sentences choose the thresholds.
title: Categories, fine-tuned RoBERTa
task: opinions
dataset: semeval14_restaurants
fields: [category]
grid:
  model:
    finetune: {name: finetune, encoder: FacebookAI/roberta-base, epochs: 3, batch_size: 16, cores: 1}
    nbsvm: nbsvm
published:
  - {method: BERT-pair, variant: finetune, dataset: semeval14_restaurants, metric: tuple_f1, value: 0.922, source: Quoted second-hand}
on_sample: [dataset=sample_en]
