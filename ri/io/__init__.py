"""The model file, and the vector formats of other programs."""
