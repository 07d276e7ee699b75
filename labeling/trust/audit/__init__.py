"""`labeling audit`: checking anyone's dataset."""
