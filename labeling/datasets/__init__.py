"""Datasets at each level, and the metrics that are computed for them from the stored facts."""
