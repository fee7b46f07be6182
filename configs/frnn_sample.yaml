# Kaminska et al., Table 2: their three stages and classes, on the shipped sample. It needs no
# download. For their kind of vectors: --set representation=transformer
title: Fuzzy-rough pipeline on the sample
task: pipeline
dataset: {name: sample_en, unit: aspect}
representation: tfidf
model: {name: frnn_owa, k: 5}
evaluation: {protocol: cv, folds: 5}
stages:
  - {name: category, representation: {span: merged}}
  - {name: sentiment, cost: sentiment, representation: {span: window5}}
  - name: emotion
    cost: emotion
    route: sentiment
    branches:
      positive:
        when: [positive, very_positive]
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
