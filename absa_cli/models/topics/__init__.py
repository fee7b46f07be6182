"""Joint sentiment-aspect topic models, fitted by collapsed Gibbs sampling."""
