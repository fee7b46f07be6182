# Briciu et al., Tables 11 to 13 on English reviews: clusters of nouns for each product category.
title: Aspect clusters, English
task: clustering
dataset:
  name: cesamard
  where: {domain: [Books, Edible, Electronics, Fashion]} # Misc has only 40 reviews
evaluation: {protocol: all, repeats: 5}
# The paper clusters every noun, and keeps the top 5% of the clusters that have a fitting size.
# The `_plus` variants take the 600 commonest nouns, without words of time and filler, and keep ten.
grid:
  model:
    som: {name: som, nouns: null, min_texts: 1, generic_nouns: keep, top_of: candidates}
    kmeans: {name: kmeans, nouns: null, min_texts: 1, generic_nouns: keep, top_of: candidates}
    som_plus: som
    kmeans_plus: kmeans
save: som_plus
published:
  - source: "Briciu et al., 2024, Table 11"
    metric: [npmi, lch]
    note: >-
      These are for the paper's own example, laptops; aspect_clusters_ro has the rest. Ours are of
      all texts, and our LCH comes from another wordnet.
    figures:
      - dataset: "RoProductReviews, laptop"
        values: {som: [-0.648, 1.384], kmeans: [-0.685, 1.385]}
on_sample: [dataset=sample_en, model.lch=false]  # these need no treebank or wordnet
