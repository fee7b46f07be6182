# aspect_clusters_ro, shortened. It also covers the treebank tagger and RoWordNet.
# tolerance: 0.2, since another processor's rounding can send the fit another way
task: clustering
dataset: {name: laroseda, limit: 5000}
representation: {name: lemma_vectors, epochs: 10}
evaluation: {protocol: all, repeats: 2}
save: none
grid:
  model: [som, kmeans]
