"""The risk of a change: of each mined commit, or of a branch as a whole."""
