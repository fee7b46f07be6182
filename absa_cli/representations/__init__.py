"""From texts to what a model reads."""
