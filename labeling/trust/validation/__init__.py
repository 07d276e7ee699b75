"""Scoring our answers against known ones, beside the baselines."""
