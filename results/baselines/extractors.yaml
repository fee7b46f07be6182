# kbae, shortened, with cac.
task: extraction
dataset: {name: liu_products, limit: 1500}
evaluation: {protocol: cv, folds: 3, metric: mul_f1}
save: none
grid:
  model: [kbae, cac, frequency, double_propagation, rsg]
