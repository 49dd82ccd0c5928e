"""Step 1: from UTF-8 text to token ids."""
