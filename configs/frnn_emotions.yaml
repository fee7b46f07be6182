# Kaminska et al., Tables 1 and 2, for whole reviews: domain, sentiment, then emotion.
# CESAMARD stands in for their corpus.
title: Fuzzy-rough pipeline, domain, sentiment and emotion
task: pipeline
dataset: cesamard
representation: {name: transformer, pooling: mean, max_length: 128}
evaluation: {protocol: cv, folds: 5}
tune:
  model: [frnn_owa, frovoco]
  model.k: [1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29]
variants:
  kaminska: {}  # a review has no term, so there is no span to choose
stages:
  - {name: domain}
  - {name: sentiment, cost: sentiment}
  - name: emotion
    cost: emotion
    route: sentiment
    branches:  # the paper's classes; of the positive ones, this corpus has only joy
      positive:
        when: positive
        classes: {joy: [joy, happiness, anticipation, surprise], satisfaction: satisfaction, trust: trust}
      negative:
        when: negative
        classes:
          anger: anger
          disgust: disgust
          dissatisfaction: dissatisfaction
          fear: [fear, distrust]
          sadness: [sadness, surprise]
      neutral: {when: neutral}  # there is no neutral emotion here, so this branch learns too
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
      - {method: "Positive emotions: FRNN-OWA, k = 9, merged", value: 0.8273}
      - {method: "Negative emotions: FROVOCO, k = 5, merged", value: 0.7025}
  - source: "Kaminska et al., 2023, Table 2"
    dataset: SentEMO FMCG
    variant: kaminska
    method: The paper's pipeline
    metric: [f1_weighted, accuracy, cca]
    note: >-
      The paper labels terms, not whole reviews, and its first stage is the aspect's main category.
      The paper's encoder is spentaur/yelp. The default encoder,
      distilbert-base-uncased-finetuned-sst-2-english, stands in for it.
    figures:
      - {label: domain/system3, value: [0.8406, 0.8627, null]}
      - {label: sentiment/system1, value: [0.7147, 0.6756, 0.7268]}
      - {label: sentiment/system3, value: [0.7740, 0.7846, 0.8458]}
      - {label: emotion/system1, value: [0.5647, 0.4872, 0.5697]}
      - {label: emotion/system2, value: [0.6155, 0.5598, 0.6564]}
      - {label: emotion/system3, value: [0.6851, 0.7012, 0.8142]}
