"""Files' identity, paths and people; assembling a history and storing it."""
