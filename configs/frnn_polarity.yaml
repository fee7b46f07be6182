# Aspect polarity on SemEval-2014 with term pooling and the span `context`, tuned for accuracy, the
# measure of that task. These are not the paper's settings; frnn_setup has those.
title: Fuzzy-rough aspect polarity, tuned for accuracy
dataset: semeval14_restaurants
representation: {name: transformer, pooling: term}
evaluation: {protocol: holdout, metric: accuracy}
tune:
  model: [frnn_owa, frovoco]
  representation.span: [sentence, merged, window5, context]
  model.k: [1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29]
