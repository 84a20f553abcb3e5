/* One table of squares for each NUMA node, or for each node if some rank straddles. */
#include <hwsplit.h>

enum { entries = 1 << 16 };

int main(int argc, char** argv) {
    MPI_Comm local;
    MPI_Win window;
    double* table;
    int rank, size;
    MPI_Init(&argc, &argv);
    hwsplit_win_allocate_shared(MPI_COMM_WORLD, "NUMANode,Machine", entries * sizeof *table, &table,
                                &local, &window);

    /* Each rank fills a part, and all can then read the whole. */
    MPI_Comm_rank(local, &rank);
    MPI_Comm_size(local, &size);
    MPI_Win_fence(0, window);
    for (int entry = rank; entry < entries; entry += size)
        table[entry] = (double)entry * entry;
    MPI_Win_fence(0, window);
    if (rank == 0)
        printf("%d ranks share a table in which 11 gives %g\n", size, table[11]);

    MPI_Win_free(&window);
    MPI_Comm_free(&local);
    return MPI_Finalize();
}
