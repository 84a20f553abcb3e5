/* Standard MPI 4.1: unguided splits walk down the machine until rank 0 is alone. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
    MPI_Comm comm, smaller;
    int rank, size, found;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);

    while (comm != MPI_COMM_NULL) {
        char resource[64];
        int length = sizeof resource;
        MPI_Info info;
        MPI_Info_create(&info);
        MPI_Comm_split_type(comm, MPI_COMM_TYPE_HW_UNGUIDED, 0, info, &smaller);
        MPI_Info_get_string(info, "mpi_hw_resource_type", &length, resource, &found);
        if (rank == 0 && found) {
            MPI_Comm_size(smaller, &size);
            printf("%d in rank 0's %s\n", size, resource);
        }
        MPI_Info_free(&info);
        MPI_Comm_free(&comm);
        comm = smaller;
    }
    return MPI_Finalize();
}
