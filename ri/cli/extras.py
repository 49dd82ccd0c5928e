"""Saying that an extra is missing before a command begins its work."""

from importlib.util import find_spec

# Each module with the package that installs it.
MATPLOTLIB = {"matplotlib": "matplotlib"}
PLOT_EXTRA = {**MATPLOTLIB, "sklearn": "scikit-learn"}
EXPLORER_EXTRA = {"fastapi": "fastapi", "uvicorn": "uvicorn", **PLOT_EXTRA}


def check_installed(package_of_module: dict[str, str]) -> None:
    """Name all the packages that are missing at once. None is imported, as that takes seconds."""
    missing = [package for module, package in package_of_module.items() if find_spec(module) is None]
    if missing:
        raise ModuleNotFoundError(f"this needs {', '.join(missing)}; run: pip install {' '.join(missing)}")
