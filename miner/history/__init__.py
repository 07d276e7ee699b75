"""What a history says: files' identity, lines' origins, links, backports and people."""
