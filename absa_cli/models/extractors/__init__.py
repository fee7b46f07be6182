"""Models that find aspect terms."""
