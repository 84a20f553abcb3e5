/* One GPU for each rank: from CUDA with -DUSE_CUDA, from HIP with -DUSE_HIP, or else from the PCI
 * addresses in the arguments. */
#if defined(USE_CUDA)
#include <hwsplit/cuda.h>
#elif defined(USE_HIP)
#include <hwsplit/hip.h>
#else
#include <hwsplit.h>
#endif
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
    MPI_Comm sharers, node;
    int rank, gpu, load = 0, least, most;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

#if defined(USE_CUDA)
    hwsplit_cuda_assign(MPI_COMM_WORLD, &gpu, &sharers);
#elif defined(USE_HIP)
    hwsplit_hip_assign(MPI_COMM_WORLD, &gpu, &sharers);
#else
    hwsplit_device_assign(MPI_COMM_WORLD, argc - 1, (const char**)argv + 1, &gpu, &sharers);
#endif
    if (sharers != MPI_COMM_NULL) {
        MPI_Comm_size(sharers, &load);
        printf("rank %d has GPU %d, which serves %d\n", rank, gpu, load);
        MPI_Comm_free(&sharers);
    }

    /* Where all ranks see the same GPUs, none serves two more than another. */
    hwsplit_comm_split(MPI_COMM_WORLD, "Machine", 0, &node);
    MPI_Allreduce(&load, &least, 1, MPI_INT, MPI_MIN, node);
    MPI_Allreduce(&load, &most, 1, MPI_INT, MPI_MAX, node);
    MPI_Comm_free(&node);
    MPI_Finalize();
    return least > 0 && most - least <= 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
