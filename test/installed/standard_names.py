"""A program for MPI 4.1 that knows nothing of hwsplit, on three ranks."""

import os
import sys

import mpi4py

assert __name__ == "__main__" and sys.argv[1:] == ["-x", "y z"], sys.argv
assert os.path.samefile(sys.path[0], os.path.dirname(__file__))
assert "mpi4py.MPI" not in sys.modules
mpi4py.rc.initialize = False
from mpi4py import MPI  # noqa: E402
from mpi4py.MPI import COMM_TYPE_HW_GUIDED  # noqa: E402

assert not MPI.Is_initialized()
MPI.Init()
world = MPI.COMM_WORLD

hardware = MPI.Get_hw_resource_info()
assert isinstance(hardware, MPI.Info) and hardware["hwloc://Machine"] == "true"
info = MPI.Info.Create()
for kind in [COMM_TYPE_HW_GUIDED, MPI.COMM_TYPE_RESOURCE_GUIDED]:
    for uri, inside in hardware.items():
        info["mpi_hw_resource_type"] = uri
        group = world.Dup().Split_type(kind, info=info)
        assert (group != MPI.COMM_NULL) == (inside == "true"), uri

info["mpi_hw_resource_type"] = "hwloc://Machine"
kind = COMM_TYPE_HW_GUIDED if world.rank else MPI.UNDEFINED
pair = world.Split_type(kind, -world.rank, info)
assert pair.allgather(world.rank) == [2, 1] if world.rank else not pair
assert world.Split_type(MPI.COMM_TYPE_SHARED).size == 3
assert MPI.COMM_TYPE_HW_UNGUIDED != MPI.UNDEFINED
assert not world.Split_type(MPI.COMM_TYPE_HW_UNGUIDED)
MPI.Finalize()
print("standard names work")
