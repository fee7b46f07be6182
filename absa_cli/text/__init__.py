"""Cleaning, tokens, tags and lexicons. Nothing here learns from labels."""
