# Banjar et al., Table 7 and Figure 8: accuracy of CAC's aspect extraction over the candidate nouns.
# Its Amazon reviews have no gold aspects, so SemEval-2014 stands in.
title: Aspect extraction by CAC
task: extraction
# The paper gives no threshold. Chosen by accuracy over nouns, it would reward finding almost nothing.
evaluation: {protocol: holdout, metric: span_f1, inner_folds: 3}
variants:
  cac:
    model: {name: cac, review_words: false}
    tune: {model.threshold: [0.8, 0.9, 1.0, 1.1, 1.5]}
  frequency: {model: frequency}
  kbae_plus: {model: kbae}
grid:
  dataset: [semeval14_restaurants, semeval14_laptops]
published:
  - source: "Banjar et al., 2021, abstract"
    method: CAC
    dataset: not named by the paper
    metric: noun_accuracy
    note: The paper does not say what its accuracy counts.
    values: {cac/semeval14_restaurants: 0.857, cac/semeval14_laptops: 0.857}
