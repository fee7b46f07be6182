# Kaminska et al., Tables 2 to 5: their three stages and classes, with the models, spans and k that
# their Table 1 chose, on the shipped sample. Its texts may be quoted.
# For Tables 3 to 5: absa report results/frnn_examples --examples
title: Fuzzy-rough pipeline with the paper's settings, on the sample
task: pipeline
dataset: {name: sample_en, unit: aspect}
representation: {name: transformer, pooling: mean, span: merged}
evaluation: {protocol: cv, folds: 5}
variants:
  kaminska: {}
stages:
  - {name: category, model: {name: frnn_owa, k: 3}}
  - name: sentiment
    cost: sentiment
    model: {name: frovoco, k: 9}
    representation: {span: window5}
  - name: emotion
    cost: emotion
    route: sentiment
    branches:
      positive:
        when: [positive, very_positive]
        model: {name: frnn_owa, k: 9}
        classes: {joy: [joy, anticipation, surprise], satisfaction: satisfaction, trust: trust}
      negative:
        when: [negative, very_negative]
        model: {name: frovoco, k: 5}
        classes:
          anger: anger
          disgust: disgust
          dissatisfaction: dissatisfaction
          distrust: [distrust, fear]
          sadness: [sadness, surprise]
      neutral: {when: neutral, classes: {neutral: neutral}}
published:
  - source: "Kaminska et al., 2023, Table 2"
    dataset: SentEMO FMCG
    variant: kaminska
    method: The paper's pipeline
    metric: [f1_weighted, accuracy, cca]
    note: >-
      The sample is small and model-written, so its scores only show the form of the table.
      The paper's encoder is spentaur/yelp. The default encoder,
      distilbert-base-uncased-finetuned-sst-2-english, stands in for it.
    figures:
      - {label: category/system3, value: [0.8406, 0.8627, null]}
      - {label: sentiment/system1, value: [0.7147, 0.6756, 0.7268]}
      - {label: sentiment/system3, value: [0.7740, 0.7846, 0.8458]}
      - {label: emotion/system1, value: [0.5647, 0.4872, 0.5697]}
      - {label: emotion/system2, value: [0.6155, 0.5598, 0.6564]}
      - {label: emotion/system3, value: [0.6851, 0.7012, 0.8142]}
