# sam_electronics, shortened, with each of SAM's ways to form phrases.
# tolerance: 0.02, since another processor's rounding can send the fit another way
dataset: {name: blitzer_electronics, limit: 600}
model: {aspects: 5, sweeps: 200}
evaluation: {protocol: all, repeats: 3}
save: none
variants:
  jst: {model: jst, model.max_burstiness: 1.08}
  asum: {model: asum, model.max_burstiness: 1.08}
  sam: {model: sam, model.max_burstiness: 1.08}
  sam_sampled: {model: sam, model.max_burstiness: 1.08, model.status: sampled}
  sam_by_sentence: {model: sam, model.max_burstiness: 1.08, model.aspect_per: sentence}
  sam_one_aspect:
    model: sam
    model.max_burstiness: 1.08
    model.aspect_per: sentence
    model.sentiment_per: phrase
    model.labels: chain
  jst_plus: {model: jst_plus}
  sam_plus: {model: sam_plus}
