"""Aspect categories without labels: clusters of nouns, and their share in each text."""
