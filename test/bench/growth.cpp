// The steps that grow with the job, alone, at sizes that cannot be launched here.
#include "ompi/communicator/limits.hpp"
#include "opal/device/assignment.hpp"
#include "opal/grouping/grouping.hpp"
#include "test/bench/timing.hpp"

#include <hwsplit.h>
#include <unistd.h>

#include <fstream>
#include <random>

namespace bench {
namespace {

using namespace hwsplit::opal;

template <class Body>
void print_time(const std::string& name, Body body) {
    std::vector<double> times(5);
    std::generate(times.begin(), times.end(), [&] { return microseconds_of(body); });
    std::printf("  %-58s %8.2f ms\n", name.c_str(), median(times) / 1000);
}

// Without the pages of files, which all ranks share.
long private_bytes() {
    long size = 0;
    long resident = 0;
    long shared = 0;
    std::ifstream("/proc/self/statm") >> size >> resident >> shared;
    return (resident - shared) * sysconf(_SC_PAGESIZE);
}

// What a rank does with the records of the largest parent that gathers them.
void time_grouping() {
    std::mt19937 random(1);
    std::vector<split_record> records;
    for (std::uint64_t rank = 0; rank < hwsplit::ompi::gather_limit; ++rank) {
        records.push_back(record_of(split_rule::guided, location({rank / 128, 1}, {}, {})));
        records.back().key = static_cast<int>(random());
    }
    std::vector<int> room(records.size());
    print_time("grouping " + std::to_string(records.size()) + " gathered ranks", [&] {
        const agreement agreed(records);
        grouping(agreed).members(0, records, room);
    });
}

void time_devices(int ranks, int devices) {
    std::mt19937 random(1);
    std::vector<rank_devices> all(static_cast<std::size_t>(ranks));
    for (rank_devices& each : all)
        for (int bus = 0; bus < devices; ++bus)
            each.visible.push_back(
                {{{0, static_cast<std::uint8_t>(bus), 0, 0}}, static_cast<int>(random() % 3)});
    print_time("assigning " + std::to_string(devices) + " devices to " + std::to_string(ranks) +
                   " ranks",
               [&] { assign_devices(all); });
}

} // namespace

void growth() {
    const long before = private_bytes();
    MPI_Comm local = MPI_COMM_NULL;
    hwsplit_comm_split(MPI_COMM_WORLD, "Core,Machine", 0, &local);
    MPI_Comm_free(&local);
    std::printf("  %-58s %8.2f MB\n", "memory that the first split adds",
                static_cast<double>(private_bytes() - before) / 1e6);
    time_grouping();
    time_devices(512, 16);
    time_devices(5120, 16);
    time_devices(512, 160);
}

} // namespace bench
