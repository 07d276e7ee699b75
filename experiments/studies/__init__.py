"""The studies, and the statistics that they share."""
