/* A sum that goes up the hardware level by level, and is right under any binding. */
#include <hwsplit.h>

/* Rank 0 of `comm` gets the sum. */
static int sum_over(MPI_Comm comm, int value, int prints) {
    MPI_Comm local, leaders;
    char level[MPI_MAX_OBJECT_NAME];
    int size, length, total = 0;
    MPI_Comm_size(comm, &size);
    if (size == 1)
        return value;

    hwsplit_comm_descend(comm, 0, &local);
    MPI_Comm_get_name(local, level, &length);
    if (prints)
        printf("%d ranks part at %s\n", size, level);
    value = sum_over(local, value, prints);

    hwsplit_comm_leaders(comm, local, &leaders);
    if (leaders != MPI_COMM_NULL) {
        MPI_Reduce(&value, &total, 1, MPI_INT, MPI_SUM, 0, leaders);
        MPI_Comm_free(&leaders);
    }
    MPI_Comm_free(&local);
    return total;
}

int main(int argc, char** argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int sum = sum_over(MPI_COMM_WORLD, rank + 1, rank == 0);
    if (rank == 0)
        printf("the sum is %d\n", sum);
    return MPI_Finalize();
}
