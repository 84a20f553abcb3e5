"""The functions of <hwsplit.h>, on mpi4py's objects."""

import ctypes
import operator
import sys
from typing import Any, Callable, Dict, Optional, Sequence, Tuple

from mpi4py import MPI

from ._library import call, handle, output

_Arguments = Callable[[], Tuple[Any, ...]]


def _text(value: str) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"expected a str, not {type(value).__name__}")
    if "\0" in value:
        raise ValueError(f"{value!r} has a null character")
    return value.encode()


def _int(value: int) -> int:
    number = operator.index(value)
    if not -(2**31) <= number < 2**31:
        raise OverflowError(f"{number} does not fit a C int")
    return number


def _handle_of(kind: type, value: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(
            f"expected an MPI.{kind.__name__}, not {type(value).__name__}"
        )
    return handle(value)


def _collective(name: str, comm: MPI.Comm, arguments: _Arguments) -> None:
    parent = _handle_of(MPI.Comm, comm)
    try:
        converted = arguments()
    except Exception:
        # The others are waiting. Any call with a null argument tells them.
        try:
            call("hwsplit_comm_split", parent, None, 0, None)
        except MPI.Exception:
            pass
        raise
    call(name, parent, *converted)


def _child_of(comm: MPI.Comm) -> MPI.Comm:
    inter = isinstance(comm, MPI.Comm) and comm and comm.Is_inter()
    return MPI.Intercomm() if inter else MPI.Intracomm()


def _defined(number: ctypes.c_int) -> Optional[int]:
    return None if number.value == MPI.UNDEFINED else number.value


def hw_resource_info() -> Dict[str, bool]:
    """For each resource's URI, whether this process is within one of them."""
    info = MPI.Info()
    call("hwsplit_get_hw_resource_info", output(info))
    try:
        return {key: value == "true" for key, value in info.items()}
    finally:
        info.Free()


def split_type(
    comm: MPI.Comm,
    split_type: int,
    key: int = 0,
    info: MPI.Info = MPI.INFO_NULL,
) -> MPI.Comm:
    """MPI_Comm_split_type. A rank without a group gets MPI.COMM_NULL."""
    result = _child_of(comm)
    _collective("hwsplit_comm_split_type", comm, lambda: (
        _int(split_type), _int(key), _handle_of(MPI.Info, info), output(result)
    ))
    return result


def split(comm: MPI.Comm, resources: str, key: int = 0) -> MPI.Comm:
    """Splits by the first of, say, "NUMANode,Machine" that fits all ranks."""
    result = _child_of(comm)
    _collective("hwsplit_comm_split", comm, lambda: (
        _text(resources), _int(key), output(result)
    ))
    return result


def _across(name: str, comm: MPI.Comm, local: MPI.Comm) -> MPI.Intracomm:
    result = MPI.Intracomm()
    _collective(name, comm, lambda: (
        _handle_of(MPI.Comm, local), output(result)
    ))
    return result


def leaders(comm: MPI.Comm, local: MPI.Comm) -> MPI.Intracomm:
    """Joins the rank 0 of each group. Other ranks get MPI.COMM_NULL."""
    return _across("hwsplit_comm_leaders", comm, local)


def peers(comm: MPI.Comm, local: MPI.Comm) -> MPI.Intracomm:
    """Joins the ranks that have the same rank in their group."""
    return _across("hwsplit_comm_peers", comm, local)


def index(comm: MPI.Comm, local: MPI.Comm) -> Tuple[Optional[int], int]:
    """The number of this rank's group or None, and the count of groups."""
    own, count = ctypes.c_int(), ctypes.c_int()
    _collective("hwsplit_comm_index", comm, lambda: (
        _handle_of(MPI.Comm, local), ctypes.byref(own), ctypes.byref(count)
    ))
    return _defined(own), count.value


def locate(resource: str) -> Tuple[Optional[int], int]:
    """Which instance the process is in or None, and how many the node has."""
    own, count = ctypes.c_int(), ctypes.c_int()
    call(
        "hwsplit_locate",
        _text(resource), ctypes.byref(own), ctypes.byref(count),
    )
    return _defined(own), count.value


def device_assign(
    comm: MPI.Comm, devices: Sequence[str]
) -> Tuple[Optional[int], MPI.Intracomm]:
    """A position in `devices` or None, and the ranks that share the device."""
    chosen, sharers = ctypes.c_int(), MPI.Intracomm()

    def arguments() -> Tuple[Any, ...]:
        names = [_text(name) for name in devices]
        array = (ctypes.c_char_p * len(names))(*names)
        return len(names), array, ctypes.byref(chosen), output(sharers)

    _collective("hwsplit_device_assign", comm, arguments)
    return _defined(chosen), sharers


def report(comm: MPI.Comm) -> None:
    """Rank 0 prints where the ranks are bound, and what is wrong with it."""
    sys.stdout.flush()
    _collective("hwsplit_report", comm, lambda: (None,))
