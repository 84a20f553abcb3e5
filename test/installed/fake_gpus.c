/* A CUDA or HIP runtime with two devices at one address, for a program built on the real headers.
 * The odd ranks see them in reverse, and say which device they make current. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static int physical(int device) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank % 2 ? 1 - device : device;
}

#ifdef USE_CUDA
#include <cuda_runtime_api.h>
#define RUNTIME(name) cuda##name

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device) {
    memset(&properties->uuid, 0xa0 + physical(device), sizeof properties->uuid);
    return cudaSuccess;
}
#else
#include <hip/hip_runtime_api.h>
#define RUNTIME(name) hip##name

hipError_t hipDeviceGet(hipDevice_t* handle, int device) {
    *handle = device;
    return hipSuccess;
}

hipError_t hipDeviceGetUuid(hipUUID* uuid, hipDevice_t handle) {
    memset(uuid, 0xa0 + physical(handle), sizeof *uuid);
    return hipSuccess;
}
#endif

RUNTIME(Error_t) RUNTIME(GetDeviceCount)(int* count) {
    *count = 2;
    return RUNTIME(Success);
}

RUNTIME(Error_t) RUNTIME(DeviceGetPCIBusId)(char* address, int size, int device) {
    (void)device;
    snprintf(address, (size_t)size, "00000000:FE:1F.0");
    return RUNTIME(Success);
}

RUNTIME(Error_t) RUNTIME(SetDevice)(int device) {
    printf("device %d is current\n", physical(device));
    return RUNTIME(Success);
}

const char* RUNTIME(GetErrorString)(RUNTIME(Error_t) status) {
    return status == RUNTIME(Success) ? "no error" : "an error";
}
