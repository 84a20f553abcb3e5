"""Standard mpi4py for MPI 4.1. Run it with python -m hwsplit."""
# mypy: disable-error-code="attr-defined"

from mpi4py import MPI

world = MPI.COMM_WORLD
hardware = MPI.Get_hw_resource_info()
info = MPI.Info.Create()
# Every rank must name the same resource, so use those of rank 0.
for resource in world.bcast(hardware.keys()):
    info.Set("mpi_hw_resource_type", resource)
    group = world.Split_type(MPI.COMM_TYPE_RESOURCE_GUIDED, 0, info)
    if group != MPI.COMM_NULL:
        if world.rank == 0:
            print(f"{group.size} in {resource}")
        group.Free()
info.Free()
hardware.Free()
