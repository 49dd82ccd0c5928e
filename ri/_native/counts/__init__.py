"""Step 2: from token ids to counts, and from counts to weights."""
