"""libhwsplit, through ctypes. Importing this starts mpi4py."""

import ctypes
import os
from typing import Any, Tuple

from mpi4py import MPI

from . import _build


def path_of(library: str) -> str:
    here = os.path.dirname(os.path.realpath(__file__))
    return os.path.normpath(
        os.path.join(here, _build.LIBDIR, f"{library}.so.0")
    )


library = ctypes.CDLL(path_of("libhwsplit"))

library.hwsplit_private_other_mpi.restype = ctypes.c_char_p
if _other := library.hwsplit_private_other_mpi():
    raise ImportError(
        f"hwsplit was built for {_build.BASE_MPI}, but mpi4py uses "
        f"{os.fsdecode(_other)}. Build both with the same MPICC."
    )

# MPICH's handles are ints; Open MPI's and the standard ABI's are pointers.
_Handle: Any = (
    ctypes.c_uint
    if MPI._sizeof(MPI.Comm) == ctypes.sizeof(ctypes.c_uint)
    else ctypes.c_void_p
)


class Error(MPI.Exception):
    """An MPI error that also names its cause."""

    # Where pickle, and a reader of a traceback, are to look for it.
    __module__ = "hwsplit"

    def __init__(self, code: int, cause: str) -> None:
        super().__init__(code)
        self.cause = cause
        # Now, since the process that prints it may not have MPI running.
        self._text = super().__str__()

    def __reduce__(self) -> Tuple[Any, ...]:
        return type(self), (self.Get_error_code(), self.cause), vars(self)

    def __str__(self) -> str:
        return f"{self.cause} ({self._text})"


def handle(value: Any) -> Any:
    """The C handle inside an mpi4py object."""
    return _Handle.from_address(MPI._addressof(value))


def output(value: Any) -> Any:
    """Where C may write a handle into an mpi4py object."""
    return ctypes.c_void_p(MPI._addressof(value))


def check(code: int) -> None:
    if code != MPI.SUCCESS:
        cause = ctypes.create_string_buffer(MPI.MAX_ERROR_STRING)
        library.hwsplit_last_error(cause, ctypes.byref(ctypes.c_int()))
        raise Error(code, cause.value.decode(errors="replace"))


def call(name: str, *arguments: Any) -> None:
    check(getattr(library, name)(*arguments))
