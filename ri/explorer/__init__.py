"""A read-only web view of some spaces. Every number comes from the library. Needs the `explorer` extra."""

import lazy_loader

from ri._support.checks import import_optional

import_optional("fastapi", "fastapi uvicorn matplotlib scikit-learn")

# __init__.pyi lists the public names.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
