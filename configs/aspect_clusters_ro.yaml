# Briciu et al., Tables 11 to 13: clusters of Romanian nouns, their NPMI and LCH, and their shares.
# LaRoSeDa names no product categories, so the clusters come from all of its reviews.
title: Aspect clusters, Romanian
task: clustering
dataset: laroseda
evaluation: {protocol: all, repeats: 5}
grid:
  model: [som, kmeans]
on_sample: [dataset=sample_en, model.lch=false]  # these need no treebank or wordnet
