"""Step 4: from vectors to the text of other programs' files."""
