"""Figures of a space and of its geometry. They need the ``plot`` extra.

Each function but `report` draws on ``ax=``, or on new axes, and returns them.
"""

import lazy_loader

from ri._support.checks import import_optional

import_optional("matplotlib", "matplotlib")  # say what is missing now, and not when a name is first used

# __init__.pyi lists the public names. No module here may share a name with one, which it would hide once imported.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
