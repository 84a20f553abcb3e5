/* One CUDA device for each rank. Link the CUDA runtime. See hwsplit_device_assign(3). */
#ifndef HWSPLIT_CUDA_H
#define HWSPLIT_CUDA_H

#include <cuda_runtime_api.h>
#include <hwsplit/gpu_runtime.h>

static inline const char* hwsplit_cuda_problem(cudaError_t status) {
    return status == cudaSuccess ? NULL : cudaGetErrorString(status);
}

static inline const char* hwsplit_cuda_count(int* count) {
    return hwsplit_cuda_problem(cudaGetDeviceCount(count));
}

static inline const char* hwsplit_cuda_identify(int device, char* address, unsigned char* uuid) {
    struct cudaDeviceProp properties;
    const cudaError_t status = cudaGetDeviceProperties(&properties, device);
    if (status != cudaSuccess)
        return hwsplit_cuda_problem(status);
    memcpy(uuid, properties.uuid.bytes, hwsplit_gpu_uuid_size);
    return hwsplit_cuda_problem(cudaDeviceGetPCIBusId(address, hwsplit_gpu_address_size, device));
}

static inline const char* hwsplit_cuda_select(int device) {
    return hwsplit_cuda_problem(cudaSetDevice(device));
}

/* Collective. Makes the assigned device current on the calling thread. */
static inline int hwsplit_cuda_assign(MPI_Comm comm, int* device, MPI_Comm* sharers) {
    const struct hwsplit_gpu_runtime cuda = {"CUDA", hwsplit_cuda_count, hwsplit_cuda_identify,
                                             hwsplit_cuda_select};
    return hwsplit_gpu_assign(&cuda, comm, device, sharers);
}

#endif
