"""Tracker versions, tags and dates, matched into releases."""
