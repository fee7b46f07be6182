# dlsa_neural, shortened: fewer reviews, a narrow embedding and a faster Adam.
# tolerance: 0.04, since another processor's rounding can send the fit another way
dataset: {name: laroseda, limit: 2400}
evaluation: {protocol: holdout}
save: none
variants:
  cnn: {model: {name: cnn, embedding: 64, epochs: 3, learning_rate: 0.003}}
  gap: {model: {name: gap, embedding: 64, epochs: 12, learning_rate: 0.01}}
  gru: {model: {name: gru, embedding: 64, epochs: 3, learning_rate: 0.003}}
  lstm: {model: {name: lstm, embedding: 64, epochs: 3, learning_rate: 0.003}}
