"""Estimators that know nothing of YAML or run folders."""
