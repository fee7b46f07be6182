# Aspect sentiment triplets (ASTE-Data-V2): fine-tuned RoBERTa-base, one seed.
# The defaults of `finetune` were chosen on aste_14lap's dev set, and each fit's threshold on its own.
title: Triplets, fine-tuned RoBERTa
task: opinions
dataset: aste_14lap
model: {name: finetune, encoder: FacebookAI/roberta-base, cores: 1}
grid:
  dataset: [aste_14lap, aste_14res]
published:
  - {method: BDTF on RoBERTa, variant: aste_14res, dataset: aste_14res, metric: tuple_f1, value: 0.752, source: Quoted second-hand}
  - {method: BDTF on RoBERTa, variant: aste_14lap, dataset: aste_14lap, metric: tuple_f1, value: 0.641, source: Quoted second-hand}
  - {method: "MvP, multi-task", variant: aste_14res, dataset: aste_14res, metric: tuple_f1, value: 0.763, source: "Gou et al., 2023"}
  - {method: "MvP, multi-task", variant: aste_14lap, dataset: aste_14lap, metric: tuple_f1, value: 0.653, source: "Gou et al., 2023"}
on_sample: [dataset=sample_en]
