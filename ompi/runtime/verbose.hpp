// HWSPLIT_VERBOSE: a rank says why it got less than it asked for.
#pragma once

#include "opal/system/environment.hpp"

#include <mpi.h>

#include <cstdio>
#include <string>

namespace hwsplit::ompi {

inline bool verbose() noexcept {
    const std::string_view setting = opal::environment("HWSPLIT_VERBOSE");
    return !setting.empty() && setting != "0";
}

// `words()` follows "rank 3 ". The line is lost if that throws, since other ranks may be waiting.
template <class Words>
void explain(MPI_Comm comm, Words words) noexcept try {
    int rank = 0;
    if (!verbose() || PMPI_Comm_rank(comm, &rank) != MPI_SUCCESS)
        return;
    if (const std::string line = words(); !line.empty())
        std::fprintf(stderr, "hwsplit: rank %d %s\n", rank, line.c_str());
} catch (const std::exception&) {
}

} // namespace hwsplit::ompi
