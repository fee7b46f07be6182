# Ayub et al., Table 4 and Figures 4 and 5: Mul and Dist scores of KBAE and its baselines.
# They are compared on head words, as in the paper. Its text quotes none of its scores.
title: KBAE and its baselines on eight products
task: extraction
dataset: liu_products
evaluation: {protocol: leave_group_out, metric: mul_head_f1}
grid:
  model:
    kbae:   # the paper's settings, without its unpublished `keyword_list`
      name: kbae
      counting: plain
      terms: first_noun
      vague_nouns: keep
      review_words: false
      implicit: true
    kbae_plus: kbae   # the model's defaults
    frequency: frequency
    double_propagation: {name: double_propagation, review_words: false}
    rsg: {name: rsg, review_words: false}
    crf: {name: crf, iterations: 50}
save: kbae_plus
