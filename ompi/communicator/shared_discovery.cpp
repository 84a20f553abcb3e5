#include "ompi/communicator/shared_discovery.hpp"

#include "ompi/communicator/collect.hpp"
#include "opal/binding/machine.hpp"

#include <thread>

namespace hwsplit::ompi {
namespace {

// An MPI spins while it waits, which would cost each rank as much CPU time as discovering does.
void broadcast_asleep(int& value, MPI_Comm comm) {
    MPI_Request pending = MPI_REQUEST_NULL;
    check_handled(PMPI_Ibcast(&value, 1, MPI_INT, 0, comm, &pending));
    const auto start = std::chrono::steady_clock::now();
    for (int done = 0;;) {
        check_handled(PMPI_Test(&pending, &done, MPI_STATUS_IGNORE));
        if (done != 0)
            return;
        std::this_thread::sleep_for((std::chrono::steady_clock::now() - start) / 8 +
                                    std::chrono::microseconds(100));
    }
}

} // namespace

// Whatever fails here fails again in the rank's own discovery, and is reported then.
void discover_once_for(MPI_Comm node) {
    const bool discovers = rank_in(node) == 0;
    opal::byte_writer output;
    std::vector<std::byte> copy;
    if (discovers)
        failure_of([&] {
            opal::this_machine().layout.write(output);
            copy.assign(output.bytes().begin(), output.bytes().end());
        });
    auto size = static_cast<int>(copy.size());
    broadcast_asleep(size, node);
    int lack_room = failure_of([&] { copy.resize(static_cast<std::size_t>(size)); }) ? 1 : 0;
    reduce(&lack_room, 1, MPI_INT, MPI_MAX, node);
    if (size == 0 || lack_room != 0)
        return;
    check_handled(PMPI_Bcast(copy.data(), size, MPI_BYTE, 0, node));
    if (!discovers)
        failure_of([&] {
            opal::byte_reader input(copy);
            opal::adopt_topology(opal::topology(input));
        });
}

} // namespace hwsplit::ompi
