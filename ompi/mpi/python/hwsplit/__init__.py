"""Hardware queries and splits for mpi4py. See hwsplit(7).

mpi4py.MPI is imported at the first use of a function, so mpi4py.rc can still
be set after importing this.
"""

import importlib
from typing import TYPE_CHECKING, Any

from . import _build

__version__ = _build.VERSION

# mpi4py's own are MPI.UNDEFINED wherever its MPI lacks them.
COMM_TYPE_HW_UNGUIDED: int = _build.HW_UNGUIDED
COMM_TYPE_HW_GUIDED: int = _build.HW_GUIDED
COMM_TYPE_RESOURCE_GUIDED: int = _build.RESOURCE_GUIDED

__all__ = [
    "COMM_TYPE_HW_GUIDED", "COMM_TYPE_HW_UNGUIDED",
    "COMM_TYPE_RESOURCE_GUIDED", "Error", "cart_create", "cart_traffic",
    "descend", "describe", "device_assign", "hw_resource_info", "index",
    "leaders", "locate", "peers", "report", "share", "split", "split_type",
    "version", "win_allocate_shared",
]

if TYPE_CHECKING:
    from ._calls import (
        cart_create, cart_traffic, descend, describe, device_assign,
        hw_resource_info, index, leaders, locate, peers, report, share, split,
        split_type, version, win_allocate_shared,
    )
    from ._library import Error
else:
    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'hwsplit' has no attribute {name!r}")
        # First, since under python -m hwsplit it imports _library in turn.
        importlib.import_module("mpi4py.MPI")
        module = "._library" if name == "Error" else "._calls"
        value = getattr(importlib.import_module(module, __name__), name)
        globals()[name] = value
        return value

    def __dir__() -> Any:
        return __all__
