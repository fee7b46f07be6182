# Aspect sentiment quads (ASQP): fine-tuned RoBERTa-base, one seed. The threshold is chosen on dev.
title: Quads, fine-tuned RoBERTa
task: opinions
dataset: asqp_rest16
model: {name: finetune, encoder: FacebookAI/roberta-base, cores: 1}
published:
  - {method: Paraphrase, variant: finetune, dataset: asqp_rest16, metric: tuple_f1, value: 0.579, source: "Zhang et al., 2021"}
  - {method: MvP, variant: finetune, dataset: asqp_rest16, metric: tuple_f1, value: 0.604, source: "Gou et al., 2023"}
  - {method: With self-training, variant: finetune, dataset: asqp_rest16, metric: tuple_f1, value: 0.639, source: Quoted second-hand}
on_sample: [dataset=sample_en]
