"""Fuzzy-rough nearest neighbour classifiers (Kaminska, Cornelis and Hoste, 2023)."""
