"""libhwsplit, through ctypes. Importing this starts mpi4py."""

import ctypes
import os
from typing import Any, Optional

from mpi4py import MPI

from . import _build

_directory = os.path.dirname(os.path.realpath(__file__))
_library = ctypes.CDLL(os.path.join(_directory, _build.LIBRARY))


def _mpi_of(library: ctypes.CDLL) -> Optional[int]:
    return ctypes.cast(library.PMPI_Comm_split, ctypes.c_void_p).value


# Open MPI 4 and 5 have one file name, so the first to be loaded serves both.
_vendor, _release = MPI.get_vendor()
if _mpi_of(_library) != _mpi_of(ctypes.CDLL(MPI.__file__)) or (
    _build.BASE_MPI.startswith("Open MPI")
    and not _build.BASE_MPI.startswith(f"{_vendor} {_release[0]}.")
):
    _theirs = MPI.Get_library_version().replace(",", "\n").splitlines()[0]
    raise ImportError(
        f"hwsplit was built for {_build.BASE_MPI}, but mpi4py uses "
        f"{' '.join(_theirs.split())}. Build both with the same MPICC."
    )

# MPICH's handles are ints; Open MPI's and the standard ABI's are pointers.
_Handle: Any = (
    ctypes.c_uint
    if MPI._sizeof(MPI.Comm) == ctypes.sizeof(ctypes.c_uint)
    else ctypes.c_void_p
)


class Error(MPI.Exception):
    """An MPI error that also names its cause."""

    def __init__(self, code: int, cause: str) -> None:
        super().__init__(code)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause} ({self.Get_error_string()})"


def handle(value: Any) -> Any:
    """The C handle inside an mpi4py object."""
    return _Handle.from_address(MPI._addressof(value))


def output(value: Any) -> Any:
    """Where C may write a handle into an mpi4py object."""
    return ctypes.c_void_p(MPI._addressof(value))


def call(name: str, *arguments: Any) -> None:
    code = getattr(_library, name)(*arguments)
    if code != MPI.SUCCESS:
        cause = ctypes.create_string_buffer(MPI.MAX_ERROR_STRING)
        _library.hwsplit_last_error(cause, ctypes.byref(ctypes.c_int()))
        raise Error(code, cause.value.decode(errors="replace"))
