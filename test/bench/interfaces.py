"""Every call through Python, timed as interfaces.cpp times it."""

import statistics
import sys
import threading
import time

import hwsplit
from mpi4py import MPI

world = MPI.COMM_WORLD
rounds, threads = map(int, sys.argv[1:])
for _ in range(threads - 1):
    threading.Thread(target=threading.Event().wait, daemon=True).start()

gpus = ["0000:41:00.0", "0000:81:00.0"]
unguided = hwsplit.COMM_TYPE_HW_UNGUIDED
calls = {
    "query": lambda comm: hwsplit.hw_resource_info(),
    "locate": lambda comm: hwsplit.locate("hwloc://Core"),
    "split_type": lambda comm: hwsplit.split_type(comm, unguided),
    "split": lambda comm: hwsplit.split(comm, "NUMANode,Machine"),
    "leaders": lambda comm: hwsplit.leaders(comm, MPI.COMM_SELF),
    "peers": lambda comm: hwsplit.peers(comm, MPI.COMM_SELF),
    "index": lambda comm: hwsplit.index(comm, MPI.COMM_SELF),
    "device_assign": lambda comm: hwsplit.device_assign(comm, gpus)[1],
}
for name, call in calls.items():
    times = []
    for _ in range(rounds):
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
