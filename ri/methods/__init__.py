"""The ways to make a space from a corpus, and to change one.

Start at `build.py`, and follow a build through `base.py` into the file of one method.
"""
