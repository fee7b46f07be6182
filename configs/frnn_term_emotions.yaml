# Kaminska et al., the emotion columns of Table 2, for the terms of tweets.
# One stage, so the three systems coincide. The data's dev part chooses the settings, in place of the
# paper's five folds.
title: Fuzzy-rough emotions of terms
task: pipeline
dataset: abea_tweets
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
  - {name: emotion, cost: emotion}
published:
  - source: "Kaminska et al., 2023, Table 2"
    dataset: SentEMO FMCG
    variant: kaminska
    method: The paper's pipeline
    metric: [f1_weighted, accuracy, cca]
    note: >-
      The paper has more emotions, and its predicted sentiment chooses between two emotion models.
      The paper's encoder is spentaur/yelp. The default encoder,
      distilbert-base-uncased-finetuned-sst-2-english, stands in for it.
    figures:
      - {label: emotion/system3, value: [0.6851, 0.7012, 0.8142]}
