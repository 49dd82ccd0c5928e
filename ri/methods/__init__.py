"""The ways to make a space from a corpus, and to change one."""
