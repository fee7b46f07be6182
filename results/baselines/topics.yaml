# sam_electronics, shortened, with each of SAM's ways to form phrases.
# tolerance: 0.02, since another processor's rounding can send the fit another way
dataset: {name: blitzer_electronics, limit: 600}
model: {aspects: 5, sweeps: 200, max_burstiness: 1.08}
evaluation: {protocol: all, repeats: 3}
save: none
variants:
  jst: {model: jst}
  asum: {model: asum}
  sam: {model: sam}
  sam_sampled: {model: sam, model.status: sampled}
  sam_by_sentence: {model: sam, model.aspect_per: sentence}
