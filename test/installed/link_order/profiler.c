/* Counts splits. It passes them on by name or, with NEXT, through dlsym. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

static int splits;

int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* group) {
    ++splits;
#ifdef NEXT
    int (*next)(MPI_Comm, int, int, MPI_Info, MPI_Comm*) = dlsym(RTLD_NEXT, "PMPI_Comm_split_type");
    return next(comm, type, key, info, group);
#else
    return PMPI_Comm_split_type(comm, type, key, info, group);
#endif
}

int MPI_Finalize(void) {
    printf("profiled %d\n", splits);
    return PMPI_Finalize();
}
