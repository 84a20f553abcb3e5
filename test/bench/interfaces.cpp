// Every call through C, C++ and Fortran. The Fortran modules hold no code, so a Fortran program
// runs just the subroutines that are called here.
#include "hwsplit_build.h"
#include "test/bench/timing.hpp"
#include "test/support/parked_thread.hpp"

#include <hwsplit.hpp>

#include <array>

#if BASE_HAS_FORTRAN_HANDLES
extern "C" {
void hwsplit_get_hw_resource_info_f90_(int*, int*);
void hwsplit_comm_split_type_f90_(const int*, const int*, const int*, const int*, int*, int*);
void hwsplit_comm_split_f90_(const int*, const char*, const int*, int*, int*, std::size_t);
void hwsplit_comm_leaders_f90_(const int*, const int*, int*, int*);
void hwsplit_comm_peers_f90_(const int*, const int*, int*, int*);
void hwsplit_comm_index_f90_(const int*, const int*, int*, int*, int*);
void hwsplit_locate_f90_(const char*, int*, int*, int*, std::size_t);
void hwsplit_device_assign_f90_(const int*, const int*, const char*, int*, int*, int*, std::size_t);
void hwsplit_version_f90_(int*, int*, int*, int*);
void hwsplit_describe_f90_(const char*, int*, long long*, int*, std::size_t);
void hwsplit_share_f90_(const int*, const char*, int*, int*, std::size_t);
void hwsplit_comm_descend_f90_(const int*, const int*, int*, int*);
void hwsplit_win_allocate_shared_f90_(const int*, const char*, const MPI_Aint*, void*, int*, int*,
                                      int*, std::size_t);
void hwsplit_cart_create_f90_(const int*, const int*, int*, const int*, const double*, int*, int*);
void hwsplit_cart_traffic_f90_(const int*, const char*, const double*, double*, double*, int*,
                               std::size_t);
}
#define FORTRAN(...)                                                                               \
    [&](MPI_Comm parent, MPI_Comm* result) {                                                       \
        [[maybe_unused]] const int comm = MPI_Comm_c2f(parent);                                    \
        int made = MPI_Comm_c2f(MPI_COMM_NULL);                                                    \
        __VA_ARGS__;                                                                               \
        *result = MPI_Comm_f2c(made);                                                              \
    }
#else
#define FORTRAN(...) nullptr
#endif

namespace bench {
namespace {

using hwsplit::resource;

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

void compare_sizes_and_levels(int rounds) {
    int number = 0;
    long long bytes = 0;
    [[maybe_unused]] const int zero = 0;
    [[maybe_unused]] int code = 0;
    compare("version", rounds,
            {[&](MPI_Comm, MPI_Comm*) { hwsplit_version(&number, &number, &number); },
             [](MPI_Comm, MPI_Comm*) { hwsplit::version(); },
             FORTRAN(hwsplit_version_f90_(&number, &number, &number, &code))});
    compare("describe", rounds,
            {[&](MPI_Comm, MPI_Comm*) { hwsplit_describe("hwloc://NUMANode", &number, &bytes); },
             [](MPI_Comm, MPI_Comm*) { hwsplit::describe(resource::numa_node); },
             FORTRAN(hwsplit_describe_f90_("hwloc://NUMANode", &number, &bytes, &code, 16))});
    compare("share", rounds,
            {[&](MPI_Comm parent, MPI_Comm*) { hwsplit_share(parent, "hwloc://Core", &number); },
             [](MPI_Comm parent, MPI_Comm*) { hwsplit::share(parent, resource::core); },
             FORTRAN(hwsplit_share_f90_(&comm, "hwloc://Core", &number, &code, 12))});
    compare(
        "descend", rounds,
        {[](MPI_Comm parent, MPI_Comm* result) { hwsplit_comm_descend(parent, 0, result); },
         [](MPI_Comm parent, MPI_Comm* result) { *result = hwsplit::descend(parent).release(); },
         FORTRAN(hwsplit_comm_descend_f90_(&comm, &zero, &made, &code))});
}

// The time includes freeing the window.
void compare_tables(const char* name, int rounds, MPI_Aint bytes) {
    void* base = nullptr;
    MPI_Win win = MPI_WIN_NULL;
    [[maybe_unused]] int window = 0;
    [[maybe_unused]] int code = 0;
    compare(name, rounds, {
        [&](MPI_Comm parent, MPI_Comm* result) {
            hwsplit_win_allocate_shared(parent, "NUMANode,Machine", bytes, &base, result, &win);
            MPI_Win_free(&win);
        },
            [&](MPI_Comm parent, MPI_Comm* result) {
                auto table = hwsplit::win_allocate_shared(parent, "NUMANode,Machine", bytes);
                *result = table.value().local.release();
            },
            FORTRAN(hwsplit_win_allocate_shared_f90_(&comm, "NUMANode,Machine", &bytes, &base,
                                                     &made, &window, &code, 16);
                    win = MPI_Win_f2c(window); MPI_Win_free(&win))
    });
}

void compare_grids(int rounds, int ndims) {
    const auto count = static_cast<std::size_t>(ndims);
    const std::vector<int> periods(count, 1);
    const std::vector<bool> wraps(count, true);
    const std::vector<double> mesh(count, 100);
    std::vector<int> dims;
    const auto free_dims = [&]() -> std::vector<int>& {
        dims.assign(count, 0);
        return dims;
    };
    [[maybe_unused]] int code = 0;
    const std::string suffix = " " + std::to_string(ndims) + "-D";
    compare(("cart" + suffix).c_str(), rounds,
            {[&](MPI_Comm parent, MPI_Comm* result) {
                 hwsplit_cart_create(parent, ndims, free_dims().data(), periods.data(), mesh.data(),
                                     result);
             },
             [&](MPI_Comm parent, MPI_Comm* result) {
                 *result = released(hwsplit::cart_create(parent, free_dims(), wraps, mesh));
             },
             FORTRAN(hwsplit_cart_create_f90_(&comm, &ndims, free_dims().data(), periods.data(),
                                              mesh.data(), &made, &code))});

    const auto cart = hwsplit::cart_create(MPI_COMM_WORLD, free_dims(), wraps, mesh).value();
    double total = 0;
    double most = 0;
    compare(("traffic" + suffix).c_str(), rounds, {
        [&](MPI_Comm, MPI_Comm*) {
            hwsplit_cart_traffic(cart, "hwloc://Core", mesh.data(), &total, &most);
        },
            [&](MPI_Comm, MPI_Comm*) { hwsplit::cart_traffic(cart, resource::core, mesh); },
            FORTRAN(const int grid = MPI_Comm_c2f(cart.get()); hwsplit_cart_traffic_f90_(
                        &grid, "hwloc://Core", mesh.data(), &total, &most, &code, 12))
    });
}

} // namespace

void every_interface(int rounds, int threads) {
    const std::vector<test::parked_thread> others(static_cast<std::size_t>(threads - 1));
    MPI_Comm self = MPI_COMM_SELF;
    const int type = HWSPLIT_COMM_TYPE_HW_UNGUIDED;
    const std::array addresses{"0000:41:00.0", "0000:81:00.0"};
    const std::vector<std::string> names(addresses.begin(), addresses.end());
    int own = 0;
    int count = 0;
#if BASE_HAS_FORTRAN_HANDLES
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
            int room = value.size();
            MPI_Info_get_string(info, key.data(), &room, value.data(), &found);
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
            FORTRAN(hwsplit_get_hw_resource_info_f90_(&own, &code);
                    read_and_free(MPI_Info_f2c(own)))
    });
    compare("locate", rounds,
            {[&](MPI_Comm, MPI_Comm*) { hwsplit_locate("hwloc://Core", &own, &count); },
             [](MPI_Comm, MPI_Comm*) { hwsplit::locate(resource::core); },
             FORTRAN(hwsplit_locate_f90_("hwloc://Core", &own, &count, &code, 12))});
    compare("split_type", rounds,
            {[&](MPI_Comm parent, MPI_Comm* result) {
                 hwsplit_comm_split_type(parent, type, 0, MPI_INFO_NULL, result);
             },
             [&](MPI_Comm parent, MPI_Comm* result) {
                 *result = released(hwsplit::split_type(parent, type));
             },
             FORTRAN(hwsplit_comm_split_type_f90_(&comm, &type, &zero, &no_info, &made, &code))});
    compare("split", rounds,
            {[](MPI_Comm parent, MPI_Comm* result) {
                 hwsplit_comm_split(parent, "NUMANode,Machine", 0, result);
             },
             [](MPI_Comm parent, MPI_Comm* result) {
                 *result =
                     released(hwsplit::split(parent, {resource::numa_node, resource::machine}));
             },
             FORTRAN(hwsplit_comm_split_f90_(&comm, "NUMANode,Machine", &zero, &made, &code, 16))});
    compare("leaders", rounds,
            {[&](MPI_Comm parent, MPI_Comm* result) { hwsplit_comm_leaders(parent, self, result); },
             [&](MPI_Comm parent, MPI_Comm* result) {
                 *result = released(hwsplit::leaders(parent, self));
             },
             FORTRAN(hwsplit_comm_leaders_f90_(&comm, &local, &made, &code))});
    compare("peers", rounds,
            {[&](MPI_Comm parent, MPI_Comm* result) { hwsplit_comm_peers(parent, self, result); },
             [&](MPI_Comm parent, MPI_Comm* result) {
                 *result = released(hwsplit::peers(parent, self));
             },
             FORTRAN(hwsplit_comm_peers_f90_(&comm, &local, &made, &code))});
    compare("index", rounds,
            {[&](MPI_Comm parent, MPI_Comm*) { hwsplit_comm_index(parent, self, &own, &count); },
             [&](MPI_Comm parent, MPI_Comm*) { hwsplit::index(parent, self); },
             FORTRAN(hwsplit_comm_index_f90_(&comm, &local, &own, &count, &code))});
    compare("device_assign", rounds,
            {[&](MPI_Comm parent, MPI_Comm* result) {
                 hwsplit_device_assign(parent, 2, addresses.data(), &own, result);
             },
             [&](MPI_Comm parent, MPI_Comm* result) {
                 if (auto gpu = hwsplit::device_assign(parent, names))
                     *result = gpu->sharers.release();
             },
             FORTRAN(hwsplit_device_assign_f90_(&comm, &two, "0000:41:00.00000:81:00.0", &own,
                                                &made, &code, 12))});
    compare_sizes_and_levels(rounds);
    compare_tables("table 4 KiB", rounds / 10 + 1, 4 << 10);
    compare_tables("table 16 MiB", rounds / 100 + 1, 16 << 20);
    compare_grids(rounds, 2);
    compare_grids(rounds, 8);
}

} // namespace bench
