/* One read-only table for each NUMA node, in place of one for each rank. With -DBY_HAND and
 * -lhwloc, the ranks are grouped without hwsplit. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef BY_HAND
#include <hwloc.h>

static void split_by_numa_node(MPI_Comm shared, MPI_Comm* local) {
    hwloc_topology_t topology;
    hwloc_topology_init(&topology);
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_topology_load(topology);
    hwloc_cpuset_t binding = hwloc_bitmap_alloc();
    hwloc_get_cpubind(topology, binding, HWLOC_CPUBIND_PROCESS);
    hwloc_obj_t node = NULL;
    while ((node = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_NUMANODE, node)))
        if (hwloc_bitmap_isincluded(binding, node->cpuset))
            break;
    int all_inside = node != NULL;
    MPI_Allreduce(MPI_IN_PLACE, &all_inside, 1, MPI_INT, MPI_LAND, shared);
    MPI_Comm_split(shared, node && all_inside ? (int)node->os_index : 0, 0, local);
    hwloc_bitmap_free(binding);
    hwloc_topology_destroy(topology);
}
#else
#include <hwsplit.h>

static void split_by_numa_node(MPI_Comm shared, MPI_Comm* local) {
    hwsplit_comm_split(shared, "NUMANode,Machine", 0, local);
}
#endif

int main(int argc, char** argv) {
    enum { entries = 1 << 16 };
    MPI_Comm shared, local;
    MPI_Win window;
    MPI_Aint bytes;
    long* squares;
    int rank, size, unit;
    MPI_Init(&argc, &argv);

    /* A hardware group need not be able to share memory, so that split comes first. */
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared);
    split_by_numa_node(shared, &local);
    MPI_Comm_rank(local, &rank);
    MPI_Comm_size(local, &size);

    /* Pages go to the NUMA node of the rank that writes them first. */
    bytes = rank == 0 ? entries * sizeof *squares : 0;
    MPI_Win_allocate_shared(bytes, sizeof *squares, MPI_INFO_NULL, local, &squares, &window);
    MPI_Win_shared_query(window, 0, &bytes, &unit, &squares);
    MPI_Win_fence(0, window);
    for (long entry = 0; rank == 0 && entry < entries; ++entry)
        squares[entry] = entry * entry;
    MPI_Win_fence(0, window);

    const int right = squares[40000] == 1600000000;
    if (rank == 0)
        printf("one table serves %d ranks\n", size);
    MPI_Win_free(&window);
    MPI_Comm_free(&local);
    MPI_Comm_free(&shared);
    MPI_Finalize();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
