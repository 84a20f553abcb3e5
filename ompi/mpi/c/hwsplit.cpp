// The functions of <hwsplit.h>. Each clears its outputs first, so an error leaves none half made.
#pragma GCC visibility push(default)
#include <hwsplit.h>
#pragma GCC visibility pop

#include "ompi/communicator/across_groups.hpp"
#include "ompi/communicator/device_assign.hpp"
#include "ompi/communicator/fallback.hpp"
#include "ompi/communicator/split_type.hpp"
#include "ompi/info/resource_info.hpp"
#include "ompi/report/report.hpp"
#include "ompi/runtime/error.hpp"

#include <cstdio>

namespace ompi = hwsplit::ompi;

namespace {

template <class Value>
void store(Value* output, Value value) {
    if (output != nullptr)
        *output = value;
}

const void* both(const void* first, const void* second) {
    return first != nullptr ? second : nullptr;
}

template <class Make>
int give_comm(const char* call, MPI_Comm comm, MPI_Comm* output, Make make) {
    store<MPI_Comm>(output, MPI_COMM_NULL);
    return ompi::guarded(call, comm, [&] { store(output, make().release()); });
}

template <class Find>
int give_position(const char* call, MPI_Comm comm, int* index, int* count, Find find) {
    ompi::position found;
    const int code = ompi::guarded(call, comm, [&] { found = find(); });
    store(index, found.index);
    store(count, found.count);
    return code;
}

} // namespace

int hwsplit_get_hw_resource_info(MPI_Info* hw_info) {
    store<MPI_Info>(hw_info, MPI_INFO_NULL);
    return ompi::guarded("MPI_Get_hw_resource_info", MPI_COMM_NULL, [&] {
        ompi::require_pointer(hw_info, "hw_info");
        store(hw_info, ompi::resource_info().release());
    });
}

int hwsplit_comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info,
                            MPI_Comm* newcomm) {
    return give_comm("MPI_Comm_split_type", comm, newcomm,
                     [&] { return ompi::split_type(comm, split_type, key, info, newcomm); });
}

int hwsplit_comm_split(MPI_Comm comm, const char* resources, int key, MPI_Comm* local) {
    return give_comm(__func__, comm, local,
                     [&] { return ompi::split_with_fallback(comm, resources, key, local); });
}

int hwsplit_comm_leaders(MPI_Comm comm, MPI_Comm local, MPI_Comm* leaders) {
    return give_comm(__func__, comm, leaders,
                     [&] { return ompi::leaders_of(comm, local, leaders); });
}

int hwsplit_comm_peers(MPI_Comm comm, MPI_Comm local, MPI_Comm* peers) {
    return give_comm(__func__, comm, peers, [&] { return ompi::peers_of(comm, local, peers); });
}

int hwsplit_comm_index(MPI_Comm comm, MPI_Comm local, int* index, int* count) {
    return give_position(__func__, comm, index, count,
                         [&] { return ompi::index_of_group(comm, local, both(index, count)); });
}

int hwsplit_locate(const char* resource, int* index, int* count) {
    return give_position(__func__, MPI_COMM_NULL, index, count, [&] {
        ompi::require_pointer(resource, "resource");
        ompi::require_pointer(both(index, count), "an output argument");
        return ompi::locate(resource);
    });
}

int hwsplit_device_assign(MPI_Comm comm, int count, const char* const devices[], int* chosen,
                          MPI_Comm* sharers) {
    store<int>(chosen, MPI_UNDEFINED);
    return give_comm(__func__, comm, sharers, [&] {
        auto choice = ompi::choose_device(comm, count, devices, both(chosen, sharers));
        store(chosen, choice.position);
        return std::move(choice.sharers);
    });
}

int hwsplit_report(MPI_Comm comm, FILE* stream) {
    return ompi::guarded(__func__, comm,
                         [&] { ompi::print_report(comm, stream != nullptr ? stream : stdout); });
}

int hwsplit_last_error(char* text, int* length) {
    if (text == nullptr || length == nullptr)
        return MPI_ERR_ARG;
    *length = std::snprintf(text, MPI_MAX_ERROR_STRING, "%s", ompi::last_error());
    return MPI_SUCCESS;
}
