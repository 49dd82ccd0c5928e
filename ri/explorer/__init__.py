"""A read-only web view of some spaces. Every number comes from the library. Needs the `explorer` extra."""

from ri._support.checks import import_optional

import_optional("fastapi", "fastapi uvicorn matplotlib scikit-learn")

from ri.explorer.server import create_app, serve

__all__ = ["create_app", "serve"]
