// Steps in which one rank works for all, arranged so that a failure reaches every rank.
#pragma once

#include "ompi/runtime/error.hpp"
#include "opal/system/bytes.hpp"

#include <span>
#include <vector>

namespace hwsplit::ompi {

// Collective. Every rank gets the result in `values`, by whichever call is quicker on this MPI.
void reduce(void* values, std::size_t count, MPI_Datatype type, MPI_Op op, MPI_Comm comm);

int rank_in(MPI_Comm comm);

// Collective. Throws on every rank if `fault` is set on any.
void agree(MPI_Comm comm, const std::exception_ptr& fault);

// Collective. Runs a local step, which may throw on some ranks only.
template <class Step>
void run_and_agree(MPI_Comm comm, Step step) {
    agree(comm, failure_of(step));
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

// Collective over `comm`, of which `node` is a part. Each rank calls `write(opal::byte_writer&)`.
// The node's rank 0 calls `decide` with an opal::byte_reader for each, and gives a vector of a
// `Result` for each. A failure on any node reaches all of `comm`.
template <class Result, class Write, class Decide>
Result decide_on_each_node(MPI_Comm comm, MPI_Comm node, Write write, Decide decide) {
    Result own{};
    std::exception_ptr fault;
    try {
        opal::byte_writer output;
        run_and_agree(node, [&] { write(output); });
        const collection all(node, output.bytes());
        std::vector<Result> results;
        run_and_agree(node, [&] {
            std::vector<opal::byte_reader> inputs;
            inputs.reserve(all.size());
            for (std::size_t rank = 0; rank < all.size(); ++rank)
                inputs.emplace_back(all.from(rank));
            if (!inputs.empty())
                results = decide(inputs);
        });
        check_handled(PMPI_Scatter(results.data(), sizeof own, MPI_BYTE, &own, sizeof own, MPI_BYTE,
                                   0, node));
    } catch (const mpi_error&) {
        fault = std::current_exception();
    } catch (const std::bad_alloc&) {
        fault = std::current_exception();
    }
    agree(comm, fault);
    return own;
}

} // namespace hwsplit::ompi
