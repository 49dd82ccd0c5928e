"""Compile the Cython modules, the vectorised ones once for each instruction set.

RI_OPENMP=0 builds without OpenMP. RI_CHECKED=1 builds with bounds checks and sanitizers.
"""

import os
import platform
import re
import tempfile
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError, LinkError

NATIVE = Path("ri/_native")
CHECKED = os.environ.get("RI_CHECKED") == "1"
GENERATED = Path("build/checked" if CHECKED else "build/cython")
RUNTIME = "ri._native._cython_runtime"  # Cython's support code, compiled once and shared by all modules

# These are compiled for plain x86-64 and for each variant. ri/_native/__init__.py chooses among the builds.
VECTORISED = [NATIVE / "text/scanner.pyx", NATIVE / "search/cosines.pyx", NATIVE / "training/sgd.pyx"]
AVX2 = ["-mavx2", "-mfma", "-mbmi", "-mbmi2", "-mpopcnt"]
AVX512 = [*AVX2, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mavx512vnni", "-mprefer-vector-width=512"]
VARIANTS = {"avx2": AVX2, "avx512": AVX512} if platform.machine() == "x86_64" else {}

# Never -ffast-math: linking with it changes floating point for the whole process.
FLAGS = ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math", "-ffp-contract=fast"]
SANITIZERS = ["-O1", "-g", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []

HEADER = """#ifndef RI_H
#define RI_H
%s
#define RI_API_VERSION %s
static inline int import_ri(void) { return import_ri___core() < 0 ? -1 : ri_check_version(RI_API_VERSION); }
#endif
"""


def extension(name, sources, flags=()):
    return Extension(
        name,
        [str(source) for source in sources],
        include_dirs=[str(NATIVE / "common")],
        depends=[str(header) for header in sorted(NATIVE.glob("common/*.h"))],
        extra_compile_args=[*FLAGS, *flags, *SANITIZERS],
        extra_link_args=[*SANITIZERS],
    )


def module_name(source):
    return ".".join(source.with_suffix("").parts)


def extensions():
    """Every .pyx file as a module, and the vectorised ones again for each instruction set."""
    yield extension(RUNTIME, [])
    for source in sorted(Path("ri").rglob("*.pyx")):
        yield extension(module_name(source), [source])
    GENERATED.mkdir(parents=True, exist_ok=True)
    for source in VECTORISED:
        for variant, flags in VARIANTS.items():
            # Cython names a module after its file, so each variant needs a file of its own.
            wrapper = GENERATED / f"{source.stem}_{variant}.pyx"
            content = f'include "{source}"\n'
            if not wrapper.exists() or wrapper.read_text() != content:
                wrapper.write_text(content)
            yield extension(f"{module_name(source)}_{variant}", [wrapper], flags)


class BuildExt(build_ext):
    """Compiles in parallel and with OpenMP if the compiler has it, and then writes ri.h."""

    def build_extensions(self):
        self.parallel = self.parallel or os.cpu_count()
        if os.environ.get("RI_OPENMP") != "0" and self.has_openmp():
            for module in self.extensions:
                module.extra_compile_args = [*module.extra_compile_args, "-fopenmp"]
                module.extra_link_args = [*module.extra_link_args, "-fopenmp"]
        else:
            self.warn("building without OpenMP: ri will use one thread")
        super().build_extensions()

    def run(self):
        super().run()
        self.write_header(Path("." if self.inplace else self.build_lib, "ri/include"))

    def write_header(self, folder):
        """Cython's header for the `cdef api` functions, with the version check of _core.pxd."""
        version = re.search(r"RI_API_VERSION = (\d+)", Path("ri/_core.pxd").read_text())[1]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "ri.h").write_text(HEADER % ((GENERATED / "ri/_core_api.h").read_text(), version))

    def has_openmp(self):
        """Whether a program that calls OpenMP 5.0 compiles and links."""
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "probe.c")
            probe.write_text("#include <omp.h>\nint main(void) { return omp_pause_resource_all(1); }\n")
            try:
                objects = self.compiler.compile([str(probe)], folder, extra_postargs=["-fopenmp"])
                self.compiler.link_executable(objects, "probe", folder, extra_postargs=["-fopenmp"])
            except CompileError, LinkError:
                return False
        return True


setup(
    cmdclass={"build_ext": BuildExt},
    ext_modules=cythonize(
        list(extensions()),
        build_dir=str(GENERATED),
        include_path=["."],
        shared_utility_qualified_name=RUNTIME,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
)
