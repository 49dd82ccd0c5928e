"""Writing vectors as the text of other programs' files."""
