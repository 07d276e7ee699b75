"""Ranking a commit's files by their risk of a defect, from the project's own past."""
