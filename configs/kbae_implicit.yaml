# KBAE's implicit aspects against Hu and Liu's gold: WordNet's links, and the checked ones.
# Five of the eight products have such gold. The checked links were developed on nine others.
title: KBAE's implicit aspects
task: extraction
dataset: liu_products
evaluation: {protocol: leave_group_out, metric: implicit_precision}
grid:
  model:
    every_link: {name: kbae, implicit: true}
    checked: kbae
save: none
on_sample: [dataset=sample_en, evaluation.metric=span_f1]   # the sample has no implicit gold
