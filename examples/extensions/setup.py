"""Build both examples in place: python setup.py build_ext --inplace"""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

import ri

setup(
    ext_modules=[
        # Cython finds ri/_core.pxd by itself, unless ri is installed as editable.
        *cythonize("in_cython.pyx", include_path=[str(Path(ri.__file__).parents[1])], language_level=3),
        Extension("in_c", ["in_c.c"], include_dirs=[ri.get_include()]),
    ],
    py_modules=[],
)
