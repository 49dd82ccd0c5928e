"""The local geometry of a word space.

A function that takes a space also takes a bare ``(n, d)`` array, whose words are the numbers of its rows.
A radius is an angle in degrees. Zero vectors have no direction, and are left out.
"""

import lazy_loader

# __init__.pyi lists the public names. No module here may share a name with one, which it would hide once imported.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
