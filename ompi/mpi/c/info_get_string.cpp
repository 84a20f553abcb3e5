// MPI 4's MPI_Info_get_string for an MPI that lacks it: the standard reads the query's answer so.
#include "hwsplit_build.h"
#include "ompi/mpi/c/standard.hpp"

#include <algorithm>

#if !BASE_HAS_INFO_GET_STRING
#pragma GCC visibility push(default)
extern "C" {

int PMPI_Info_get_string(MPI_Info info, const char* key, int* buflen, char* value, int* flag) {
    if (buflen == nullptr || *buflen < 0 || (*buflen > 0 && value == nullptr)) {
        PMPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_ARG);
        return MPI_ERR_ARG;
    }
    int length = 0;
    int code = PMPI_Info_get_valuelen(info, key, &length, flag);
    if (code != MPI_SUCCESS || *flag == 0)
        return code;
    if (*buflen > 0) {
        // MPI_Info_get counts the room without the null character, and writes nothing into none.
        const int room = std::min(*buflen - 1, length);
        code = PMPI_Info_get(info, key, room, value, flag);
        value[room] = '\0';
    }
    *buflen = length + 1;
    return code;
}
[[gnu::weak, gnu::alias("PMPI_Info_get_string")]] int MPI_Info_get_string(MPI_Info, const char*,
                                                                          int*, char*, int*);

} // extern "C"
#pragma GCC visibility pop
#endif
