# Ayub et al., Table 2: the polarity of aspects, by the difference of scores and by naive Bayes.
# Naive Bayes learns from the labels of the other seven products.
title: KBAE's polarity on eight products
task: extraction
dataset: liu_products
evaluation: {protocol: leave_group_out, metric: polarity_accuracy}
grid:
  model:
    kbae:   # the paper's settings
      name: kbae
      counting: plain
      terms: first_noun
      vague_nouns: keep
      review_words: false
      implicit: true
    kbae_plus: kbae   # the model's defaults
  model.polarity: [scores, naive_bayes]
save: none
