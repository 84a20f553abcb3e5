// Every call through C, C++ and Fortran. The Fortran modules hold no code, so a Fortran program
// runs just the subroutines that are called here.
#include "hwsplit_build.h"
#include "test/bench/timing.hpp"
#include "test/support/parked_thread.hpp"

#include <hwsplit.hpp>

#include <array>

#if BASE_HAS_FORTRAN_HANDLES
extern "C" {
void hwsplit_get_hw_resource_info_(int*, int*);
void hwsplit_comm_split_type_(const int*, const int*, const int*, const int*, int*, int*);
void hwsplit_comm_split_(const int*, const char*, const int*, int*, int*, std::size_t);
void hwsplit_comm_leaders_(const int*, const int*, int*, int*);
void hwsplit_comm_peers_(const int*, const int*, int*, int*);
void hwsplit_comm_index_(const int*, const int*, int*, int*, int*);
void hwsplit_locate_(const char*, int*, int*, int*, std::size_t);
void hwsplit_device_assign_(const int*, const int*, const char*, int*, int*, int*, std::size_t);
}
#define FORTRAN(...)                                                                               \
    [&](MPI_Comm parent, MPI_Comm* result) {                                                       \
        [[maybe_unused]] const int comm = MPI_Comm_c2f(parent);                                    \
        int made = null;                                                                           \
        __VA_ARGS__;                                                                               \
        *result = MPI_Comm_f2c(made);                                                              \
    }
#else
#define FORTRAN(...) nullptr
#endif

namespace bench {
namespace {

void compare(const char* name, int rounds, std::vector<rival> rivals) {
    std::erase(rivals, nullptr);
    const auto times = race(rounds, rivals);
    if (!is_rank_0())
        return;
    std::printf("  %-14s C %8.2f us   C++ %+5.1f%%", name, times[0],
                100 * (times[1] / times[0] - 1));
    if (times.size() > 2)
        std::printf("   Fortran %+5.1f%%", 100 * (times[2] / times[0] - 1));
    std::printf("\n");
}

MPI_Comm released(std::optional<hwsplit::communicator> comm) {
    return comm ? comm->release() : MPI_COMM_NULL;
}

} // namespace

void every_interface(int rounds, int threads) {
    using hwsplit::resource;
    const std::vector<test::parked_thread> others(static_cast<std::size_t>(threads - 1));
    MPI_Comm self = MPI_COMM_SELF;
    const int type = HWSPLIT_COMM_TYPE_HW_UNGUIDED;
    const std::array addresses{"0000:41:00.0", "0000:81:00.0"};
    const std::vector<std::string> names(addresses.begin(), addresses.end());
    int own = 0;
    int count = 0;
#if BASE_HAS_FORTRAN_HANDLES
    const int null = MPI_Comm_c2f(MPI_COMM_NULL);
    const int local = MPI_Comm_c2f(self);
    const int no_info = MPI_Info_c2f(MPI_INFO_NULL);
    const int zero = 0;
    const int two = 2;
    int code = 0;
#endif

    // The C++ query reads the answer, so the others do too.
    const auto read_and_free = [](MPI_Info info) {
        std::array<char, MPI_MAX_INFO_KEY + 1> key;
        std::array<char, 8> value;
        int keys = 0;
        MPI_Info_get_nkeys(info, &keys);
        for (int number = 0, found = 0; number < keys; ++number) {
            MPI_Info_get_nthkey(info, number, key.data());
            MPI_Info_get(info, key.data(), value.size() - 1, value.data(), &found);
        }
        MPI_Info_free(&info);
    };
    compare("query", rounds, {
        [&](MPI_Comm, MPI_Comm*) {
            MPI_Info info = MPI_INFO_NULL;
            hwsplit_get_hw_resource_info(&info);
            read_and_free(info);
        },
            [](MPI_Comm, MPI_Comm*) { hwsplit::hw_resource_info(); },
            FORTRAN(hwsplit_get_hw_resource_info_(&own, &code); read_and_free(MPI_Info_f2c(own)))
    });
    compare("locate", rounds,
            {[&](MPI_Comm, MPI_Comm*) { hwsplit_locate("hwloc://Core", &own, &count); },
             [](MPI_Comm, MPI_Comm*) { hwsplit::locate(resource::core); },
             FORTRAN(hwsplit_locate_("hwloc://Core", &own, &count, &code, 12))});
    compare("split_type", rounds,
            {[&](MPI_Comm parent, MPI_Comm* result) {
                 hwsplit_comm_split_type(parent, type, 0, MPI_INFO_NULL, result);
             },
             [&](MPI_Comm parent, MPI_Comm* result) {
                 *result = released(hwsplit::split_type(parent, type));
             },
             FORTRAN(hwsplit_comm_split_type_(&comm, &type, &zero, &no_info, &made, &code))});
    compare(
        "split", rounds,
        {[](MPI_Comm parent, MPI_Comm* result) {
             hwsplit_comm_split(parent, "NUMANode,Machine", 0, result);
         },
         [](MPI_Comm parent, MPI_Comm* result) {
             *result = released(hwsplit::split(parent, {resource::numa_node, resource::machine}));
         },
         FORTRAN(hwsplit_comm_split_(&comm, "NUMANode,Machine", &zero, &made, &code, 16))});
    compare("leaders", rounds,
            {[&](MPI_Comm parent, MPI_Comm* result) { hwsplit_comm_leaders(parent, self, result); },
             [&](MPI_Comm parent, MPI_Comm* result) {
                 *result = released(hwsplit::leaders(parent, self));
             },
             FORTRAN(hwsplit_comm_leaders_(&comm, &local, &made, &code))});
    compare("peers", rounds,
            {[&](MPI_Comm parent, MPI_Comm* result) { hwsplit_comm_peers(parent, self, result); },
             [&](MPI_Comm parent, MPI_Comm* result) {
                 *result = released(hwsplit::peers(parent, self));
             },
             FORTRAN(hwsplit_comm_peers_(&comm, &local, &made, &code))});
    compare("index", rounds,
            {[&](MPI_Comm parent, MPI_Comm*) { hwsplit_comm_index(parent, self, &own, &count); },
             [&](MPI_Comm parent, MPI_Comm*) { hwsplit::index(parent, self); },
             FORTRAN(hwsplit_comm_index_(&comm, &local, &own, &count, &code))});
    compare("device_assign", rounds,
            {[&](MPI_Comm parent, MPI_Comm* result) {
                 hwsplit_device_assign(parent, 2, addresses.data(), &own, result);
             },
             [&](MPI_Comm parent, MPI_Comm* result) {
                 if (auto gpu = hwsplit::device_assign(parent, names))
                     *result = gpu->sharers.release();
             },
             FORTRAN(hwsplit_device_assign_(&comm, &two, "0000:41:00.00000:81:00.0", &own, &made,
                                            &code, 12))});
}

} // namespace bench
