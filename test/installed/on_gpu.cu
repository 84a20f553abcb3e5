// With the argument "list", prints the PCI addresses that CUDA offers, and starts no MPI. Otherwise
// each rank computes on its assigned GPU, and fails if that changed the answer to its query.
#include <hwsplit/cuda.h>

#include <cstdio>
#include <string>

namespace {

__global__ void count_threads(unsigned* total) {
    atomicAdd(total, 1U);
}

std::string address_of(int device) {
    char address[hwsplit_gpu_address_size] = "";
    cudaDeviceGetPCIBusId(address, sizeof address, device);
    return address;
}

std::string resources() {
    MPI_Info info = MPI_INFO_NULL;
    int count = 0;
    hwsplit_get_hw_resource_info(&info);
    MPI_Info_get_nkeys(info, &count);
    std::string all;
    for (int number = 0; number < count; ++number) {
        char key[MPI_MAX_INFO_KEY + 1] = "";
        char value[8] = "";
        int found = 0;
        MPI_Info_get_nthkey(info, number, key);
        MPI_Info_get(info, key, sizeof value - 1, value, &found);
        all += std::string(key) + "=" + value + " ";
    }
    MPI_Info_free(&info);
    return all;
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 1) {
        int count = 0;
        cudaGetDeviceCount(&count);
        for (int device = 0; device < count; ++device)
            std::puts(address_of(device).c_str());
        return 0;
    }

    MPI_Init(&argc, &argv);
    const std::string before = resources();
    int assigned = -1, current = -2, load = 0;
    MPI_Comm sharers = MPI_COMM_NULL;
    hwsplit_cuda_assign(MPI_COMM_WORLD, &assigned, &sharers);
    MPI_Comm_size(sharers, &load);
    cudaGetDevice(&current);

    unsigned* counter = nullptr;
    unsigned total = 0;
    cudaMalloc(&counter, sizeof total);
    cudaMemset(counter, 0, sizeof total);
    count_threads<<<4, 256>>>(counter);
    cudaMemcpy(&total, counter, sizeof total, cudaMemcpyDeviceToHost);
    std::printf("%s serves %d and ran %u threads\n", address_of(current).c_str(), load, total);

    const std::string after = resources();
    if (after != before)
        std::fprintf(stderr, "before CUDA: %s\nafter: %s\n", before.c_str(), after.c_str());
    MPI_Comm_free(&sharers);
    MPI_Finalize();
    return after == before && current == assigned ? 0 : 1;
}
