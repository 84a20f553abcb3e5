// Steps in which one rank works for all, arranged so that a failure reaches every rank.
#pragma once

#include "ompi/runtime/error.hpp"

#include <span>
#include <vector>

namespace hwsplit::ompi {

// Collective. Every rank gets the result in `values`, by whichever call is quicker on this MPI.
void reduce(void* values, std::size_t count, MPI_Datatype type, MPI_Op op, MPI_Comm comm);

// Collective. Throws on every rank if `fault` is set on any.
void agree(MPI_Comm comm, const std::exception_ptr& fault);

// Collective. Runs a local step, which may throw on some ranks only.
template <class Step>
void together(MPI_Comm comm, Step step) {
    std::exception_ptr fault;
    try {
        step();
    } catch (...) {
        fault = std::current_exception();
    }
    agree(comm, fault);
}

// Every rank's bytes, as rank 0 holds them.
class collection {
public:
    // Collective.
    collection(MPI_Comm comm, std::span<const std::byte> own);

    // Zero on the other ranks.
    std::size_t size() const { return sizes_.size(); }
    std::span<const std::byte> from(std::size_t rank) const {
        return std::span(bytes_).subspan(static_cast<std::size_t>(offsets_[rank]),
                                         static_cast<std::size_t>(sizes_[rank]));
    }

private:
    std::vector<int> sizes_;
    std::vector<int> offsets_;
    std::vector<std::byte> bytes_;
};

} // namespace hwsplit::ompi
