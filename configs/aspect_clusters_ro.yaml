# Briciu et al., Tables 11 to 13: clusters of Romanian nouns, their NPMI and LCH, and their shares.
# LaRoSeDa names no product categories, so the clusters come from all of its reviews.
title: Aspect clusters, Romanian
task: clustering
dataset: laroseda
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
      Each published figure is of one product category, with 300 to 899 reviews. Ours is of all
      texts, and NPMI rises with their number.
    figures:
      - dataset: "RoProductReviews, fitness bracelets"
        values: {som: [-0.698, 1.412], kmeans: [-0.697, 1.390]}
      - dataset: "RoProductReviews, headphones"
        values: {som: [-0.627, 1.484], kmeans: [-0.603, 1.427]}
      - dataset: "RoProductReviews, keyboard"
        values: {som: [-0.660, 1.421], kmeans: [-0.666, 1.432]}
      - dataset: "RoProductReviews, laptop"
        values: {som: [-0.648, 1.384], kmeans: [-0.685, 1.385]}
      - dataset: "RoProductReviews, monitor"
        values: {som: [-0.596, 1.364], kmeans: [-0.587, 1.386]}
      - dataset: "RoProductReviews, mouse"
        values: {som: [-0.636, 1.626], kmeans: [-0.654, 1.526]}
      - dataset: "RoProductReviews, router"
        values: {som: [-0.616, 1.609], kmeans: [-0.736, 1.497]}
      - dataset: "RoProductReviews, smartphone"
        values: {som: [-0.700, 1.406], kmeans: [-0.732, 1.351]}
      - dataset: "RoProductReviews, smartwatch"
        values: {som: [-0.687, 1.352], kmeans: [-0.687, 1.395]}
      - dataset: "RoProductReviews, speakers"
        values: {som: [-0.632, 1.487], kmeans: [-0.649, 1.452]}
      - dataset: "RoProductReviews, tablet"
        values: {som: [-0.735, 1.352], kmeans: [-0.753, 1.347]}
      - dataset: "RoProductReviews, vacuum cleaner"
        values: {som: [-0.604, 1.421], kmeans: [-0.642, 1.448]}
on_sample: [dataset=sample_en, model.lch=false]  # these need no treebank or wordnet
