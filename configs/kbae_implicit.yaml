# KBAE's implicit aspects against Hu and Liu's gold: every WordNet link, and the checked ones.
# The checked links were developed on nine other products.
title: KBAE's implicit aspects on eight products
task: extraction
dataset: liu_products
evaluation: {protocol: leave_group_out, metric: implicit_precision}
grid:
  model:
    every_link: {name: kbae, implicit: true}
    checked: kbae
save: none
on_sample: [dataset=sample_en, evaluation.metric=span_f1]   # the sample has no implicit gold
