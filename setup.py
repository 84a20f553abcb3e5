"""Builds the libraries for the MPI of MPICC, and puts them in the package."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path(__file__).parent
SETTINGS = "ompi/mpi/python/hwsplit/_build.py"


class BuildLibrary(build_ext):
    def run(self) -> None:
        package = Path(self.build_lib, "hwsplit")
        with tempfile.TemporaryDirectory() as scratch:
            # A copy, since the source tree may be configured for another MPI.
            tree = Path(scratch, "hwsplit")
            shutil.copytree(SOURCE, tree, ignore=shutil.ignore_patterns(
                ".*", "build", "*.o", "*.lo", "*.la", "config.status",
            ))
            steps = [] if (tree / "configure").exists() else [["./autogen.pl"]]
            steps.append(["./configure", "--disable-fortran"])
            steps.append([
                "make", f"-j{os.cpu_count()}", "python_to_libdir=.",
                "libhwsplit-mpi.la", SETTINGS,
            ])
            for step in steps:
                subprocess.run(step, cwd=tree, check=True)
            package.mkdir(parents=True, exist_ok=True)
            shutil.copy(tree / SETTINGS, package)
            for library in ["libhwsplit.so.0", "libhwsplit-mpi.so.0"]:
                shutil.copy(tree / ".libs" / library, package)


setup(
    version=re.findall(
        r"AC_INIT\(\[hwsplit\], \[(.*?)\]",
        (SOURCE / "configure.ac").read_text(),
    )[0],
    # Marks the wheel as one for this platform.
    ext_modules=[Extension("hwsplit.libhwsplit", [])],
    cmdclass={"build_ext": BuildLibrary},
)
