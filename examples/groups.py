"""Groups by NUMA node if every rank is in one, and counts the ranks."""

import hwsplit
from mpi4py import MPI

world = MPI.COMM_WORLD
local = hwsplit.split(world, "NUMANode,Machine")
leaders = hwsplit.leaders(world, local)
own, groups = hwsplit.index(world, local)

if leaders != MPI.COMM_NULL:
    counted = leaders.allreduce(local.size)
    assert counted == world.size
    if own == 0:
        print(f"{counted} ranks in {groups} groups")
    leaders.Free()
local.Free()
