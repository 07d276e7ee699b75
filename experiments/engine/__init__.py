"""Planning units of work, computing them, and keeping their results."""
