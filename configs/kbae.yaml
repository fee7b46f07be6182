# Ayub et al., Table 4: Mul and Dist precision, recall and F1 of KBAE and its baselines.
title: KBAE and its baselines on eight products
task: extraction
dataset: liu_products
evaluation: {protocol: leave_group_out, metric: mul_f1}
grid:
  model:
    kbae: kbae
    kbae_plain: {name: kbae, counting: plain, terms: first_noun}   # closest to the paper's text
    frequency: frequency
    double_propagation: double_propagation
    rsg: rsg
    crf: {name: crf, iterations: 50}
save: kbae
