/* Sizes a rank's threads and tiles by the hardware that it really has. */
#include <hwsplit.h>

int main(int argc, char** argv) {
    int rank, threads, number, major, minor, patch;
    long long cache, memory;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    hwsplit_version(&major, &minor, &patch);
    if (major != HWSPLIT_VERSION_MAJOR)
        MPI_Abort(MPI_COMM_WORLD, 1);

    hwsplit_share(MPI_COMM_WORLD, "Core", &threads);
    printf("rank %d starts %d threads\n", rank, threads);

    hwsplit_describe("L2Cache", &number, &cache);
    if (cache > 0)
        printf("rank %d fits its tiles into %lld KiB\n", rank, cache / 1024);

    /* This is the number that numa_alloc_onnode and numactl take. */
    hwsplit_describe("NUMANode", &number, &memory);
    if (number != MPI_UNDEFINED)
        printf("rank %d is on NUMA node %d, of %lld MiB\n", rank, number, memory >> 20);
    return MPI_Finalize();
}
