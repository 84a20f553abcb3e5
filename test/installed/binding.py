"""Every function of the module, on three ranks, imported in either order."""

import copy
import pickle
import sys

if sys.argv[1] == "mpi4py-first":
    import mpi4py.MPI  # noqa: F401
import hwsplit

assert ("mpi4py.MPI" in sys.modules) == (sys.argv[1] == "mpi4py-first")
from mpi4py import MPI  # noqa: E402

world = MPI.COMM_WORLD
rank = world.rank


def raised(call, *arguments):
    try:
        call(*arguments)
    except Exception as error:
        return error
    raise AssertionError(f"{arguments} were accepted")


inside = hwsplit.hw_resource_info()
assert next(iter(inside.items())) == ("hwloc://Machine", True)
info = MPI.Info.Create()
for uri, in_one in inside.items():
    info["mpi_hw_resource_type"] = uri
    group = hwsplit.split_type(world, hwsplit.COMM_TYPE_HW_GUIDED, 0, info)
    assert (group != MPI.COMM_NULL) is in_one
    assert (hwsplit.locate(uri)[0] is not None) is in_one

node = hwsplit.split(world, "L5Cache,Machine", key=-rank)
assert node.allgather(rank) == [2, 1, 0] and node.name == "hwloc://Machine"
for names in [["L5Cache", "Machine"], ("Machine",), iter(["node"])]:
    assert hwsplit.split(world, names).name == "hwloc://Machine"
pair = hwsplit.split_type(
    world, MPI.COMM_TYPE_SHARED if rank else MPI.UNDEFINED
)
assert (hwsplit.leaders(world, pair) != MPI.COMM_NULL) == (rank == 1)
assert hwsplit.peers(world, MPI.COMM_SELF).size == 3
assert hwsplit.index(world, pair) == (0 if rank else None, 1)
gpu, sharers = hwsplit.device_assign(world, ["0000:fe:1f.0", "0000:fd:1f.0"])
assert (gpu, sharers.size) == ((1, 2) if rank < 2 else (0, 1))
assert hwsplit.device_assign(world, []) == (None, MPI.COMM_NULL)

assert ".".join(map(str, hwsplit.version())) == hwsplit.__version__
assert hwsplit.describe("Machine")[1] > 0
assert hwsplit.describe("L5Cache") == (None, 0)
assert hwsplit.share(world, "Machine") == 1
# The ranks share one binding, so the next level has each alone.
assert hwsplit.descend(world).size == 1

table, local, win = hwsplit.win_allocate_shared(world, ["L5Cache", "node"], 3)
win.Fence()
table[rank] = ord("a") + rank
win.Fence()
assert bytes(table) == b"abc" and local.size == 3
assert isinstance(raised(win.Shared_query, 7), MPI.Exception)
win.Free()
table, _, win = hwsplit.win_allocate_shared(world, "Machine", 0)
assert len(table) == 0
win.Free()
assert hwsplit.win_allocate_shared(world, "L5Cache", 3) == (
    None, MPI.COMM_NULL, MPI.WIN_NULL
)

# The three ranks go along the longer side.
cart = hwsplit.cart_create(world, (0, 0), [False, True], mesh=(10, 900))
assert cart.dims == [1, 3] and cart.periods == [0, 1]
assert hwsplit.cart_create(world, [3], periods=True).periods == [1]
assert world.allreduce(bool(hwsplit.cart_create(world, [2]))) == 2
# In no instance, each rank counts as its own, and has two faces.
assert hwsplit.cart_traffic(cart, "L5Cache", [10, 900]) == (60, 20)
assert hwsplit.cart_traffic(cart, "L5Cache") == (6, 2)
mesh = [10] * (3 if rank == 1 else 2)
for error in [raised(hwsplit.cart_create, world, [0, 0], None, mesh),
              raised(hwsplit.cart_traffic, cart, "Core", mesh)]:
    assert isinstance(error, ValueError if rank == 1 else hwsplit.Error)

side = pair if rank else MPI.COMM_SELF
inter = side.Create_intercomm(0, world, 0 if rank else 1)
assert hwsplit.split(inter, "Machine").remote_size == (1 if rank else 2)

# One rank's mistake, whether C or Python finds it, reaches the others.
for odd, kind in [
    ("Cor", hwsplit.Error), (7, TypeError), ("a\0", ValueError),
    ([], hwsplit.Error), (["Core", 7], TypeError), ({"Core"}, TypeError),
]:
    error = raised(hwsplit.split, world, odd if rank == 1 else "Core")
    assert isinstance(error, kind if rank == 1 else MPI.Exception), error
    assert rank == 1 or "rank 1 passed a bad argument" in str(error)
error = raised(hwsplit.leaders, world, None if rank == 1 else node)
assert isinstance(error, TypeError if rank == 1 else hwsplit.Error)
error = raised(hwsplit.locate, "Cor")
for same in [error, pickle.loads(pickle.dumps(error)), copy.copy(error),
             world.bcast(error)]:
    assert type(same) is hwsplit.Error and str(same) == str(error)
    assert same.Get_error_class() == MPI.ERR_ARG and '"Cor"' in same.cause

if sys.argv[2] == "yes":
    hwsplit.report(world)
