# Kaminska et al., Tables 1 and 2, for whole reviews: domain, sentiment, then emotion.
# CESAMARD stands in for their corpus.
title: Fuzzy-rough pipeline, domain, sentiment and emotion
task: pipeline
dataset: cesamard
representation: {name: transformer, max_length: 128}
evaluation: {protocol: cv, folds: 5}
tune:
  model: [frnn_owa, frovoco]
  model.k: [1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29]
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
