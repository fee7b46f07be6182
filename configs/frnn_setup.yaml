# Kaminska et al., the sentiment row of Table 1: the best model, span and k, chosen by five-fold
# cross-validation on the training part. SemEval-2014 stands in for their corpus.
# Without the transformers extra: --set representation=tfidf --set variants=null
title: Fuzzy-rough aspect polarity, tuned
dataset: semeval14_restaurants
representation: {name: transformer, pooling: mean}
evaluation: {protocol: holdout, metric: f1_weighted, inner_folds: 5}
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
published:
  - source: "Kaminska et al., 2023, Table 1"
    dataset: SentEMO FMCG
    metric: f1_weighted
    method: FROVOCO, k = 9, window of 5
    variant: kaminska
    value: 0.7289
    note: >-
      The paper has five sentiment classes. Its figure is the best cross-validated score on the
      training part, so its counterpart is in the table "Chosen settings".
      The paper's encoder is spentaur/yelp. The default encoder,
      distilbert-base-uncased-finetuned-sst-2-english, stands in for it.
