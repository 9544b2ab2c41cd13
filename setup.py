"""Builds the Python package's extension. The rest of its description is in pyproject.toml."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import PlatformError

COMPILER = shlex.split(os.environ.get("CC", "cc"))
PYTHON_HEADERS = sysconfig.get_path("include")

# What the build needs, each with its Debian package.
PROGRAMS = {COMPILER[0]: "build-essential", "make": "make", "pkg-config": "pkg-config"}
HEADERS = {"Python.h": "python3-dev", "csv.h": "libcsv-dev"}
LIBRARIES = {
    "igraph": "libigraph-dev",
    "gsl": "libgsl-dev",
    "jansson": "libjansson-dev",
    "zlib": "zlib1g-dev",
}
if "openblas" in os.environ.get("BLAS", "openblas").split():
    LIBRARIES["openblas"] = "libopenblas-dev"


def succeeds(*command: str, text: str = "") -> bool:
    """Run a command quietly on the given input."""
    run = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    return run.returncode == 0


def find_missing() -> dict[str, str]:
    """Return what the build lacks, each with its Debian package."""
    missing = {name: package for name, package in PROGRAMS.items() if not shutil.which(name)}
    if missing:
        return missing
    flags = shlex.split(f"{os.environ.get('CPPFLAGS', '')} {os.environ.get('CFLAGS', '')}")
    preprocess = [*COMPILER, *flags, "-isystem", PYTHON_HEADERS, "-E", "-"]
    for header, package in HEADERS.items():
        if not succeeds(*preprocess, text=f"#include <{header}>"):
            missing[header] = package
    for library, package in LIBRARIES.items():
        if not succeeds("pkg-config", "--exists", library):
            missing[library] = package
    return missing


class BuildWithMake(build_ext):
    """Leaves the compiling to the Makefile, whose flags make the results those of the command."""

    def build_extension(self, ext: Extension) -> None:
        """Make the extension, and copy it into the package."""
        if missing := find_missing():
            raise PlatformError(
                f"chordata needs {', '.join(missing)}, which this system lacks. "
                f"On Debian or Ubuntu: sudo apt-get install {' '.join(missing.values())}"
            )
        built = "build/python/_core.abi3.so"
        self.spawn(["make", "VARIANT=", f"PYTHON_HEADERS={PYTHON_HEADERS}", built])
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(built, target)


header = Path("include/chordata.h").read_text(encoding="utf-8")
setup(
    version=re.findall(r'#define CHD_VERSION "(.*)"', header)[0],
    ext_modules=[Extension("chordata._core", sources=[], py_limited_api=True)],
    cmdclass={"build_ext": BuildWithMake},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
