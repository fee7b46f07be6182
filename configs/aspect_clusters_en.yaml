# Briciu et al., Tables 11 to 13 on English reviews: clusters of nouns for each product category.
title: Aspect clusters, English
task: clustering
dataset:
  name: cesamard
  where: {domain: [Books, Edible, Electronics, Fashion]} # Misc has only 40 reviews
evaluation: {protocol: all, repeats: 5}
grid:
  model: [som, kmeans]
on_sample: [dataset=sample_en, model.lch=false]  # these need no treebank or wordnet
