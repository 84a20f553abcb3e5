"""Gives mpi4py.MPI the hardware calls of MPI 4.1, when it is imported.

Importing it here would start MPI before the program has set mpi4py.rc.
"""

import ctypes
import importlib.abc
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Optional

from . import _build

_NAME = "mpi4py.MPI"


def _add_to(MPI: Any) -> None:
    from . import _library

    # The layer takes over mpi4py's MPI_Comm_split_type as it is loaded.
    layer = ctypes.CDLL(_library.path_of("libhwsplit-mpi"))

    def Get_hw_resource_info() -> Any:
        """For each resource's URI, whether this process is within one."""
        info = MPI.Info()
        _library.check(layer.MPI_Get_hw_resource_info(_library.output(info)))
        return info

    MPI.Get_hw_resource_info = Get_hw_resource_info
    MPI.COMM_TYPE_HW_UNGUIDED = _build.HW_UNGUIDED
    MPI.COMM_TYPE_HW_GUIDED = _build.HW_GUIDED
    MPI.COMM_TYPE_RESOURCE_GUIDED = _build.RESOURCE_GUIDED


class _Loader(importlib.abc.Loader):
    def __init__(self, usual: Any) -> None:
        self.usual = usual

    def create_module(self, spec: ModuleSpec) -> Any:
        return self.usual.create_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        self.usual.exec_module(module)
        _add_to(module)


class _Finder(importlib.abc.MetaPathFinder):
    searching = False

    def find_spec(
        self, name: str, path: Any, target: Any = None
    ) -> Optional[ModuleSpec]:
        if name != _NAME or self.searching:
            return None
        self.searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.searching = False
        if spec is not None:
            spec.loader = _Loader(spec.loader)
        return spec


def add_when_imported() -> None:
    if _NAME in sys.modules:
        _add_to(sys.modules[_NAME])
    else:
        sys.meta_path.insert(0, _Finder())
