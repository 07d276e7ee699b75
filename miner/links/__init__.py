"""What ties a commit to an issue or to another commit: keys, mentions, backports and reverts."""
