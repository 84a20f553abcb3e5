// The standard calls of libhwsplit-mpi. A profiler's wrapper ends in the PMPI_ name, so that is the
// definition, and the MPI_ name an alias.
#include "hwsplit_build.h"
#include "ompi/base/base.hpp"
#include "ompi/mpi/c/interposition.hpp"

#include <hwsplit.h>

#include <atomic>

namespace base = hwsplit::ompi::base;

namespace {

// MPI_Initialized stays false during a session.
std::atomic<int> open_sessions;

} // namespace

#pragma GCC visibility push(default)
extern "C" {

int PMPI_Get_hw_resource_info(MPI_Info* hw_info) {
    const bool active = open_sessions > 0 || base::world_is_active();
    if (!active && hw_info != nullptr && base::can_create_info())
        return PMPI_Info_create(hw_info);
    return hwsplit_get_hw_resource_info(hw_info);
}
[[gnu::weak, gnu::alias("PMPI_Get_hw_resource_info")]] int MPI_Get_hw_resource_info(MPI_Info*);

int PMPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm* newcomm) {
    return hwsplit_comm_split_type(comm, split_type, key, info, newcomm);
}
[[gnu::weak, gnu::alias("PMPI_Comm_split_type")]] int MPI_Comm_split_type(MPI_Comm, int, int,
                                                                          MPI_Info, MPI_Comm*);

#if BASE_HAS_SESSIONS
using hwsplit::layer::base_function;

int PMPI_Session_init(MPI_Info info, MPI_Errhandler errhandler, MPI_Session* session) {
    auto* const own = base_function<decltype(PMPI_Session_init)>(__func__);
    const int code = own != nullptr ? own(info, errhandler, session) : MPI_ERR_OTHER;
    if (code == MPI_SUCCESS)
        ++open_sessions;
    return code;
}
[[gnu::weak, gnu::alias("PMPI_Session_init")]] int MPI_Session_init(MPI_Info, MPI_Errhandler,
                                                                    MPI_Session*);

int PMPI_Session_finalize(MPI_Session* session) {
    auto* const own = base_function<decltype(PMPI_Session_finalize)>(__func__);
    const int code = own != nullptr ? own(session) : MPI_ERR_OTHER;
    if (code == MPI_SUCCESS)
        --open_sessions;
    return code;
}
[[gnu::weak, gnu::alias("PMPI_Session_finalize")]] int MPI_Session_finalize(MPI_Session*);
#endif

} // extern "C"
#pragma GCC visibility pop
