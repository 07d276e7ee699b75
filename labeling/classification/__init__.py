"""True issue types: importing them, and making them by review."""
