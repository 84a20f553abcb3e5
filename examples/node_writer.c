/* One rank of each node writes its node's data, to the file node-NUMBER.dat. */
#include <hwsplit.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
    MPI_Comm node;
    int rank, size, node_rank, node_size, number, nodes, written = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    hwsplit_comm_split(MPI_COMM_WORLD, "Machine", 0, &node);
    hwsplit_comm_index(MPI_COMM_WORLD, node, &number, &nodes);
    MPI_Comm_rank(node, &node_rank);
    MPI_Comm_size(node, &node_size);

    int* data = calloc((size_t)node_size, sizeof *data);
    MPI_Gather(&rank, 1, MPI_INT, data, 1, MPI_INT, 0, node);
    if (node_rank == 0) {
        char name[32];
        snprintf(name, sizeof name, "node-%d.dat", number);
        FILE* file = fopen(name, "wb");
        if (file) {
            written = (int)fwrite(data, sizeof *data, (size_t)node_size, file);
            written = fclose(file) == 0 ? written : 0;
        }
    }

    MPI_Allreduce(MPI_IN_PLACE, &written, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d values in %d files\n", written, nodes);
    free(data);
    MPI_Comm_free(&node);
    MPI_Finalize();
    return written == size ? EXIT_SUCCESS : EXIT_FAILURE;
}
