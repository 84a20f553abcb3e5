"""The functions of <hwsplit.h>, on mpi4py's objects."""

import ctypes
import operator
import sys
from typing import Any, Callable, Dict, Iterable, Optional, Sequence, Tuple
from typing import Union

import mpi4py
from mpi4py import MPI

from ._library import call, handle, output

_Arguments = Callable[[], Tuple[Any, ...]]
_Resources = Union[str, Iterable[str]]


def _text(value: str) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"expected a str, not {type(value).__name__}")
    if "\0" in value:
        raise ValueError(f"{value!r} has a null character")
    return value.encode()


def _list(resources: _Resources) -> bytes:
    if isinstance(resources, str):
        return _text(resources)
    # A set's order differs from one process to the next.
    if isinstance(resources, (set, frozenset, bytes, int, type(None))):
        raise TypeError(
            f"expected a str or a list of them, not {type(resources).__name__}"
        )
    return b",".join(map(_text, resources))


def _int(value: int, bits: int = 32) -> int:
    number = operator.index(value)
    if not -(1 << bits - 1) <= number < 1 << bits - 1:
        raise OverflowError(f"{number} does not fit {bits} bits")
    return number


def _per_dimension(name: str, kind: Any, values: Any, count: int) -> Any:
    if values is None:
        return None
    if len(values) != count:
        raise ValueError(f"{name} has {len(values)} entries, not {count}")
    return (kind * count)(*values)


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


def version() -> Tuple[int, int, int]:
    """The major, minor and patch numbers of the library that is loaded."""
    major, minor, patch = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    call("hwsplit_version", *map(ctypes.byref, (major, minor, patch)))
    return major.value, minor.value, patch.value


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


def split(comm: MPI.Comm, resources: _Resources, key: int = 0) -> MPI.Comm:
    """Splits by the first of the resources that fits all ranks.

    They are a list, such as ["NUMANode", "Machine"], or "NUMANode,Machine".
    """
    result = _child_of(comm)
    _collective("hwsplit_comm_split", comm, lambda: (
        _list(resources), _int(key), output(result)
    ))
    return result


def descend(comm: MPI.Comm, key: int = 0) -> MPI.Comm:
    """The next level down. Every rank gets a group, if only its own."""
    result = _child_of(comm)
    _collective("hwsplit_comm_descend", comm, lambda: (
        _int(key), output(result)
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


def describe(resource: str) -> Tuple[Optional[int], int]:
    """The kernel's number of that instance or None, and its size in bytes."""
    number, size = ctypes.c_int(), ctypes.c_longlong()
    call(
        "hwsplit_describe",
        _text(resource), ctypes.byref(number), ctypes.byref(size),
    )
    return _defined(number), size.value


def share(comm: MPI.Comm, resource: str) -> int:
    """This rank's share of, say, the cores: how many threads to start."""
    count = ctypes.c_int()
    _collective("hwsplit_share", comm, lambda: (
        _text(resource), ctypes.byref(count)
    ))
    return count.value


def win_allocate_shared(
    comm: MPI.Comm, resources: _Resources, size: int
) -> Tuple[Optional[memoryview], MPI.Intracomm, MPI.Win]:
    """One table of `size` bytes for each group of split, group and window.

    The memory lasts until the window is freed. It is None without a group.
    """
    base, local, win = ctypes.c_void_p(), MPI.Intracomm(), MPI.Win()
    _collective("hwsplit_win_allocate_shared", comm, lambda: (
        _list(resources),
        ctypes.c_ssize_t(_int(size, 8 * ctypes.sizeof(ctypes.c_ssize_t))),
        ctypes.byref(base), output(local), output(win),
    ))
    if not win:
        return None, local, win
    # As mpi4py does for the windows that it makes.
    if mpi4py.rc.errors == "exception":
        win.Set_errhandler(MPI.ERRORS_RETURN)
    if not size:
        return memoryview(bytearray()), local, win
    table = (ctypes.c_ubyte * size).from_address(base.value or 0)
    return memoryview(table).cast("B"), local, win


def cart_create(
    comm: MPI.Comm,
    dims: Sequence[int],
    periods: Union[None, bool, Sequence[bool]] = None,
    mesh: Optional[Sequence[float]] = None,
) -> MPI.Cartcomm:
    """A grid whose neighbours are near. Its `dims` has no more zeros."""
    result = MPI.Cartcomm()

    def arguments() -> Tuple[Any, ...]:
        count = len(dims)
        if periods is None or isinstance(periods, bool):
            wraps = [bool(periods)] * count
        else:
            wraps = [bool(period) for period in periods]
        return (
            count,
            (ctypes.c_int * count)(*map(_int, dims)),
            _per_dimension("periods", ctypes.c_int, wraps, count),
            _per_dimension("mesh", ctypes.c_double, mesh, count),
            output(result),
        )

    _collective("hwsplit_cart_create", comm, arguments)
    return result


def cart_traffic(
    cart: MPI.Comm, resource: str, mesh: Optional[Sequence[float]] = None
) -> Tuple[float, float]:
    """The weight of the faces between instances: in all, and the worst's."""
    total, most = ctypes.c_double(), ctypes.c_double()

    def arguments() -> Tuple[Any, ...]:
        sizes = None
        # The C function reports a communicator that is not Cartesian.
        if mesh is not None and cart and cart.Get_topology() == MPI.CART:
            count = MPI.Cartcomm(cart).Get_dim()
            sizes = _per_dimension("mesh", ctypes.c_double, mesh, count)
        return _text(resource), sizes, ctypes.byref(total), ctypes.byref(most)

    _collective("hwsplit_cart_traffic", cart, arguments)
    return total.value, most.value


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
