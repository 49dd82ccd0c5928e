"""From token ids to integer counts of contexts, and from counts to weights."""
