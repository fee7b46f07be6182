# Kaminska et al., Tables 1 and 2: main category, then sentiment. SemEval-2016 stands in for their
# corpus. It has no emotions, so Systems 1 and 2 coincide.
# Without the transformers extra: --set representation=tfidf --set variants=null
title: Fuzzy-rough pipeline, category and sentiment
task: pipeline
dataset: semeval16_restaurants
representation: {name: transformer, pooling: mean}
evaluation: {protocol: holdout}
tune:
  model: &models [frnn_owa, frovoco]
  representation.span: [term, sentence, merged, window3, window5, window3_mean, window5_mean]
  model.k: &k [1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29]
variants:
  kaminska: {}    # the paper's spans, each embedded as a whole
  kaminska_plus:  # the term's own tokens as read within the span, and the span `context`
    representation.pooling: term
    tune:
      model: *models
      representation.span: [term, sentence, merged, window3, window5, context]
      model.k: *k
stages:
  - {name: category, main: "#"}  # FOOD#QUALITY is food
  - {name: sentiment, cost: sentiment}
published:
  - source: "Kaminska et al., 2023, Table 1"
    dataset: SentEMO FMCG
    metric: f1_weighted
    note: >-
      Table 1 gives the best cross-validated score on the training part, so its counterpart is in
      the table "Chosen settings".
      The paper's encoder is spentaur/yelp. The default encoder,
      distilbert-base-uncased-finetuned-sst-2-english, stands in for it.
    figures:
      - {method: "Main categories: FRNN-OWA, k = 3, merged", value: 0.9036}
      - {method: "Sentiment: FROVOCO, k = 9, window of 5", value: 0.7289}
  - source: "Kaminska et al., 2023, Table 2"
    dataset: SentEMO FMCG
    variant: kaminska
    method: The paper's pipeline
    metric: [f1_weighted, accuracy, cca]
    note: >-
      The paper has five sentiment classes.
      The paper's encoder is spentaur/yelp. The default encoder,
      distilbert-base-uncased-finetuned-sst-2-english, stands in for it.
    figures:
      - {label: category/system3, value: [0.8406, 0.8627, null]}
      - {label: sentiment/system1, value: [0.7147, 0.6756, 0.7268]}
      - {label: sentiment/system3, value: [0.7740, 0.7846, 0.8458]}
