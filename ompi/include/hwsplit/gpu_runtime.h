/* What <hwsplit/cuda.h> and <hwsplit/hip.h> share. Include one of those, not this. */
#ifndef HWSPLIT_GPU_RUNTIME_H
#define HWSPLIT_GPU_RUNTIME_H

#include <hwsplit.h>

#include <stdio.h>
#include <string.h>

enum { hwsplit_gpu_limit = 512, hwsplit_gpu_address_size = 20, hwsplit_gpu_uuid_size = 16 };

/* Each function returns null, or the runtime's words for its error. */
struct hwsplit_gpu_runtime {
    const char* name;
    const char* (*count)(int* count);
    const char* (*identify)(int device, char* address, unsigned char* uuid);
    const char* (*select)(int device);
};

/* A code whose MPI_Error_string names the cause. It has a class of its own, since MPICH 4 loses the
 * text of a code in a predefined class, and is made once, since there are few classes to have. */
static inline int hwsplit_gpu_error(MPI_Comm comm, const char* runtime, const char* cause) {
    static int code = MPI_ERR_OTHER;
    char text[MPI_MAX_ERROR_STRING];
    int own_class = 0;
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    snprintf(text, sizeof text, "hwsplit: this rank has no usable %s device: %s", runtime, cause);
    if (code == MPI_ERR_OTHER && MPI_Add_error_class(&own_class) == MPI_SUCCESS)
        MPI_Add_error_code(own_class, &code);
    if (code != MPI_ERR_OTHER)
        MPI_Add_error_string(code, text);
    /* Open MPI can lose its own report of a fatal error as the job ends. */
    if (MPI_Comm_get_errhandler(comm, &handler) == MPI_SUCCESS) {
        if (handler == MPI_ERRORS_ARE_FATAL)
            fprintf(stderr, "%s\n", text);
        MPI_Errhandler_free(&handler);
    }
    MPI_Comm_call_errhandler(comm, code);
    return code;
}

static inline int hwsplit_gpu_assign(const struct hwsplit_gpu_runtime* runtime, MPI_Comm comm,
                                     int* device, MPI_Comm* sharers) {
    char names[hwsplit_gpu_limit][hwsplit_gpu_address_size + 1 + 2 * hwsplit_gpu_uuid_size];
    const char* list[hwsplit_gpu_limit] = {0};
    int count = 0;
    const char* problem = runtime->count(&count);
    if (!problem && (count < 1 || count > hwsplit_gpu_limit))
        problem = count < 1 ? "none is visible" : "too many are visible";
    for (int number = 0; !problem && number < count; ++number) {
        unsigned char uuid[hwsplit_gpu_uuid_size] = {0};
        char* end = names[number];
        *end = '\0';
        problem = runtime->identify(number, end, uuid);
        end += strlen(end);
        *end++ = '/';
        for (int byte = 0; byte < hwsplit_gpu_uuid_size; ++byte)
            end += snprintf(end, 3, "%02x", uuid[byte]);
        list[number] = names[number];
    }

    /* A rank without devices takes part all the same, since the others are waiting. */
    const int code = hwsplit_device_assign(comm, problem ? 0 : count, list, device, sharers);
    if (code != MPI_SUCCESS)
        return code;
    if (!problem)
        problem = runtime->select(*device);
    if (!problem)
        return MPI_SUCCESS;
    *device = MPI_UNDEFINED;
    if (*sharers != MPI_COMM_NULL)
        MPI_Comm_free(sharers);
    return hwsplit_gpu_error(comm, runtime->name, problem);
}

#endif
