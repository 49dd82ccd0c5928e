"""Step 3: from vectors to cosines, neighbours, angles and matrix products."""
