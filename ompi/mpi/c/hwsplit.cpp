// The functions of <hwsplit.h>. Each clears its outputs first, so an error leaves none half made.
#pragma GCC visibility push(default)
#include <hwsplit.h>
#pragma GCC visibility pop

#include "ompi/communicator/across_groups.hpp"
#include "ompi/communicator/descend.hpp"
#include "ompi/communicator/device_assign.hpp"
#include "ompi/communicator/fallback.hpp"
#include "ompi/communicator/share.hpp"
#include "ompi/communicator/shared_window.hpp"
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

template <class First, class Second, class Pair>
void store(First* first, Second* second, const Pair& values) {
    const auto& [first_value, second_value] = values;
    store(first, first_value);
    store(second, second_value);
}

const void* both(const void* first, const void* second) {
    return first != nullptr ? second : nullptr;
}

template <class Make>
int give_comm(const char* call, MPI_Comm comm, MPI_Comm* output, Make make) {
    store<MPI_Comm>(output, MPI_COMM_NULL);
    return ompi::guarded(call, comm, [&] { store(output, make().release()); });
}

} // namespace

int hwsplit_get_hw_resource_info(MPI_Info* hw_info) {
    store<MPI_Info>(hw_info, MPI_INFO_NULL);
    return ompi::guarded("MPI_Get_hw_resource_info", [&] {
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

int hwsplit_comm_descend(MPI_Comm comm, int key, MPI_Comm* local) {
    return give_comm(__func__, comm, local, [&] { return ompi::descend(comm, key, local); });
}

int hwsplit_comm_leaders(MPI_Comm comm, MPI_Comm local, MPI_Comm* leaders) {
    return give_comm(__func__, comm, leaders,
                     [&] { return ompi::leaders_of(comm, local, leaders); });
}

int hwsplit_comm_peers(MPI_Comm comm, MPI_Comm local, MPI_Comm* peers) {
    return give_comm(__func__, comm, peers, [&] { return ompi::peers_of(comm, local, peers); });
}

int hwsplit_comm_index(MPI_Comm comm, MPI_Comm local, int* index, int* count) {
    store(index, count, ompi::position());
    return ompi::guarded(__func__, comm, [&] {
        store(index, count, ompi::index_of_group(comm, local, both(index, count)));
    });
}

int hwsplit_locate(const char* resource, int* index, int* count) {
    store(index, count, ompi::position());
    return ompi::guarded(__func__, [&] {
        ompi::require_pointer(resource, "resource");
        ompi::require_pointer(both(index, count), "an output argument");
        store(index, count, ompi::locate(resource));
    });
}

int hwsplit_describe(const char* resource, int* os_index, long long* bytes) {
    store(os_index, bytes, ompi::description());
    return ompi::guarded(__func__, [&] {
        ompi::require_pointer(resource, "resource");
        ompi::require_pointer(both(os_index, bytes), "an output argument");
        store(os_index, bytes, ompi::describe(resource));
    });
}

int hwsplit_share(MPI_Comm comm, const char* resource, int* count) {
    store(count, 1);
    return ompi::guarded(__func__, comm,
                         [&] { store(count, ompi::share_of(comm, resource, count)); });
}

int hwsplit_win_allocate_shared(MPI_Comm comm, const char* resources, MPI_Aint bytes, void* base,
                                MPI_Comm* local, MPI_Win* win) {
    auto* const address = static_cast<void**>(base);
    store<void*>(address, nullptr);
    store<MPI_Win>(win, MPI_WIN_NULL);
    return give_comm(__func__, comm, local, [&] {
        auto table =
            ompi::allocate_shared_table(comm, resources, bytes, both(base, both(local, win)));
        store(address, table.base);
        store(win, table.window);
        return std::move(table.group);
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

int hwsplit_version(int* major, int* minor, int* patch) {
    return ompi::guarded(__func__, [&] {
        ompi::require_pointer(both(major, both(minor, patch)), "an output argument");
        store(major, HWSPLIT_VERSION_MAJOR);
        store(minor, HWSPLIT_VERSION_MINOR);
        store(patch, HWSPLIT_VERSION_PATCH);
    });
}

int hwsplit_last_error(char* text, int* length) {
    if (text == nullptr || length == nullptr)
        return MPI_ERR_ARG;
    *length = std::snprintf(text, MPI_MAX_ERROR_STRING, "%s", ompi::last_error());
    return MPI_SUCCESS;
}
