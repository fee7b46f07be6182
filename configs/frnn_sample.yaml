# Kaminska et al.'s three stages and classes on the shipped sample, with TF-IDF vectors, so that it
# needs no download. frnn_examples has their kind of vectors and their settings.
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
