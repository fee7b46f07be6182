# Terms with their sentiment on SemEval-2014's restaurants: fine-tuned RoBERTa-base, one seed.
# There is no dev set, so a tenth of the training sentences chooses the threshold.
title: Terms and their sentiment, fine-tuned RoBERTa
task: opinions
dataset: semeval14_restaurants
fields: [term, sentiment]
model: {name: finetune, encoder: FacebookAI/roberta-base, epochs: 4, batch_size: 16, cores: 1}
published:
  - {method: Base-size encoder, variant: finetune, dataset: semeval14_restaurants, metric: tuple_f1, value: 0.754, source: Quoted second-hand}
on_sample: [dataset=sample_en]
