"""Every call through Python, timed as interfaces.cpp times it."""

import statistics
import sys
import threading
import time
from typing import Callable

import hwsplit
from mpi4py import MPI

world = MPI.COMM_WORLD
rounds, threads = map(int, sys.argv[1:])
for _ in range(threads - 1):
    threading.Thread(target=threading.Event().wait, daemon=True).start()

gpus = ["0000:41:00.0", "0000:81:00.0"]
unguided = hwsplit.COMM_TYPE_HW_UNGUIDED


def table(size: int) -> Callable[[MPI.Comm], MPI.Comm]:
    def call(comm: MPI.Comm) -> MPI.Comm:
        _, local, win = hwsplit.win_allocate_shared(
            comm, "NUMANode,Machine", size
        )
        win.Free()
        return local
    return call


def grid(count: int) -> Callable[[MPI.Comm], MPI.Comm]:
    shape = [0] * count, [True] * count, [100.0] * count
    return lambda comm: hwsplit.cart_create(comm, *shape)


def traffic(count: int) -> Callable[[MPI.Comm], object]:
    cart, mesh = grid(count)(world), [100.0] * count
    return lambda comm: hwsplit.cart_traffic(cart, "hwloc://Core", mesh)


calls = {
    "query": lambda comm: hwsplit.hw_resource_info(),
    "locate": lambda comm: hwsplit.locate("hwloc://Core"),
    "split_type": lambda comm: hwsplit.split_type(comm, unguided),
    "split": lambda comm: hwsplit.split(comm, "NUMANode,Machine"),
    "leaders": lambda comm: hwsplit.leaders(comm, MPI.COMM_SELF),
    "peers": lambda comm: hwsplit.peers(comm, MPI.COMM_SELF),
    "index": lambda comm: hwsplit.index(comm, MPI.COMM_SELF),
    "device_assign": lambda comm: hwsplit.device_assign(comm, gpus)[1],
    "version": lambda comm: hwsplit.version(),
    "describe": lambda comm: hwsplit.describe("hwloc://NUMANode"),
    "share": lambda comm: hwsplit.share(comm, "hwloc://Core"),
    "descend": hwsplit.descend,
    "table 4 KiB": table(4 << 10),
    "table 16 MiB": table(16 << 20),
    "cart 2-D": grid(2),
    "traffic 2-D": traffic(2),
    "cart 8-D": grid(8),
    "traffic 8-D": traffic(8),
}
slower = {"table 4 KiB": 10, "table 16 MiB": 100}
for name, call in calls.items():
    times = []
    for _ in range(rounds // slower.get(name, 1) + 1):
        parent = world.Dup()
        world.Barrier()
        start = time.perf_counter()
        result = call(parent)
        times.append(world.allreduce(time.perf_counter() - start, MPI.MAX))
        if isinstance(result, MPI.Comm) and result:
            result.Free()
        parent.Free()
    if world.rank == 0:
        print(f"  {name:14} Python {statistics.median(times) * 1e6:8.2f} us")
