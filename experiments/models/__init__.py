"""Classifiers, and how their predictions are scored."""
