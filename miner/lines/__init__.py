"""Every version of every source file: hunks, rebuilt texts, and where each line came from."""
