"""The sdist and the wheel hold what downstream code needs, and no generated C."""

import sys
import tarfile
import zipfile

NEEDED = ["ri/_core.pxd", "ri/_core.pyi", "ri/py.typed", "ri/explorer/static/index.html"]

for path in sys.argv[1:]:
    if path.endswith(".whl"):
        names, needed = zipfile.ZipFile(path).namelist(), [*NEEDED, "ri/include/ri.h"]
    else:
        with tarfile.open(path) as archive:
            names = [name.partition("/")[2] for name in archive.getnames()]
        needed = [*NEEDED, "ri/_native/common/simd.h"]
    faults = [f"lacks {name}" for name in needed if name not in names]
    faults += [f"holds {name}" for name in names if name.endswith(".c") and not name.startswith("examples/")]
    if faults:
        sys.exit(f"{path} {', '.join(faults)}")
