/* A sum within each group, then among the groups' leaders, then back to all. */
#include <hwsplit.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
    MPI_Comm local, leaders;
    int rank, size, sum = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    hwsplit_comm_split(MPI_COMM_WORLD, "L3Cache,NUMANode,Machine", 0, &local);
    hwsplit_comm_leaders(MPI_COMM_WORLD, local, &leaders);

    MPI_Reduce(&rank, &sum, 1, MPI_INT, MPI_SUM, 0, local);
    if (leaders != MPI_COMM_NULL) {
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, leaders);
        MPI_Comm_free(&leaders);
    }
    MPI_Bcast(&sum, 1, MPI_INT, 0, local);

    if (rank == 0) {
        char level[MPI_MAX_OBJECT_NAME];
        int length;
        MPI_Comm_get_name(local, level, &length);
        printf("the sum is %d, by way of each %s\n", sum, level);
    }
    MPI_Comm_free(&local);
    MPI_Finalize();
    return sum == size * (size - 1) / 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
