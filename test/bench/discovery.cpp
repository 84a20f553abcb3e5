// The CPU time that a node's ranks spend on its topology, in hwsplit's first split and by hand.
#include "test/bench/timing.hpp"

#include <dlfcn.h>
#include <hwloc.h>
#include <hwsplit.h>

#include <array>
#include <ctime>

namespace {

double microseconds_in_hwloc;

template <class Body>
double cpu_microseconds_of(Body body) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
    };
    const double start = now();
    body();
    return now() - start;
}

template <class Argument>
int timed(const char* name, Argument argument) {
    const auto real = reinterpret_cast<int (*)(Argument)>(dlsym(RTLD_NEXT, name));
    int code = 0;
    microseconds_in_hwloc += cpu_microseconds_of([&] { code = real(argument); });
    return code;
}

} // namespace

#pragma GCC visibility push(default)
int hwloc_topology_init(hwloc_topology_t* topology) {
    return timed(__func__, topology);
}
int hwloc_topology_load(hwloc_topology_t topology) {
    return timed(__func__, topology);
}
#pragma GCC visibility pop

// The whole split includes what the MPI spins away in its collective steps.
void bench::first_split_cpu_time(bool ours_first) {
    std::array<double, 3> sums{};
    auto& [ours, whole_split, theirs] = sums;
    MPI_Comm local = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &local);
    MPI_Comm_free(&local);
    for (const bool our_turn : {ours_first, !ours_first}) {
        MPI_Barrier(MPI_COMM_WORLD);
        microseconds_in_hwloc = 0;
        if (our_turn) {
            whole_split = cpu_microseconds_of(
                [&] { hwsplit_comm_split(MPI_COMM_WORLD, "Core,Machine", 0, &local); });
            MPI_Comm_free(&local);
        } else {
            hwloc_topology_t topology = nullptr;
            hwloc_topology_init(&topology);
            hwloc_topology_load(topology);
            hwloc_topology_destroy(topology);
        }
        (our_turn ? ours : theirs) = microseconds_in_hwloc;
    }
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), sums.size(), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (is_rank_0())
        std::printf("%f %f %f\n", ours, whole_split, theirs);
}
