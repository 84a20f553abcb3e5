/* One HIP device for each rank. Link the HIP runtime. See hwsplit_device_assign(3). */
#ifndef HWSPLIT_HIP_H
#define HWSPLIT_HIP_H

#include <hip/hip_runtime_api.h>
#include <hwsplit/gpu_runtime.h>

static inline const char* hwsplit_hip_problem(hipError_t status) {
    return status == hipSuccess ? NULL : hipGetErrorString(status);
}

static inline const char* hwsplit_hip_count(int* count) {
    return hwsplit_hip_problem(hipGetDeviceCount(count));
}

static inline const char* hwsplit_hip_identify(int device, char* address, unsigned char* uuid) {
    hipDevice_t handle = 0;
    hipUUID identity;
    hipError_t status = hipDeviceGet(&handle, device);
    if (status == hipSuccess)
        status = hipDeviceGetUuid(&identity, handle);
    if (status != hipSuccess)
        return hwsplit_hip_problem(status);
    memcpy(uuid, identity.bytes, hwsplit_gpu_uuid_size);
    return hwsplit_hip_problem(hipDeviceGetPCIBusId(address, hwsplit_gpu_address_size, device));
}

static inline const char* hwsplit_hip_select(int device) {
    return hwsplit_hip_problem(hipSetDevice(device));
}

/* Collective. Makes the assigned device current on the calling thread. */
static inline int hwsplit_hip_assign(MPI_Comm comm, int* device, MPI_Comm* sharers) {
    const struct hwsplit_gpu_runtime hip = {"HIP", hwsplit_hip_count, hwsplit_hip_identify,
                                            hwsplit_hip_select};
    return hwsplit_gpu_assign(&hip, comm, device, sharers);
}

#endif
