#include "ompi/communicator/collect.hpp"

#include "ompi/base/base.hpp"

#include <limits>

namespace hwsplit::ompi {

void reduce(void* values, std::size_t count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
    const auto length = static_cast<int>(count);
    if (base::first_blocking_collective_is_slow()) {
        MPI_Request pending = MPI_REQUEST_NULL;
        check_handled(PMPI_Iallreduce(MPI_IN_PLACE, values, length, type, op, comm, &pending));
        check_handled(PMPI_Wait(&pending, MPI_STATUS_IGNORE));
    } else {
        check_handled(PMPI_Allreduce(MPI_IN_PLACE, values, length, type, op, comm));
    }
}

int rank_in(MPI_Comm comm) {
    int rank = 0;
    check_handled(PMPI_Comm_rank(comm, &rank));
    return rank;
}

void agree(MPI_Comm comm, const std::exception_ptr& fault) {
    int code = fault ? code_of(fault) : MPI_SUCCESS;
    reduce(&code, 1, MPI_INT, MPI_MAX, comm);
    if (fault)
        std::rethrow_exception(fault);
    if (code != MPI_SUCCESS)
        throw mpi_error(code, "the call failed on another rank, which has the cause");
}

collection::collection(MPI_Comm comm, std::span<const std::byte> own) {
    const int rank = rank_in(comm);
    int ranks = 0;
    check_handled(PMPI_Comm_size(comm, &ranks));
    auto total = static_cast<long long>(own.size());
    reduce(&total, 1, MPI_LONG_LONG, MPI_SUM, comm);
    if (total > std::numeric_limits<int>::max())
        throw mpi_error(MPI_ERR_COUNT, "the ranks have more than 2 GiB to tell rank 0");
    run_and_agree(comm, [&] {
        if (rank != 0)
            return;
        sizes_.resize(static_cast<std::size_t>(ranks));
        offsets_.resize(sizes_.size());
        bytes_.resize(static_cast<std::size_t>(total));
    });

    const auto size = static_cast<int>(own.size());
    check_handled(PMPI_Gather(&size, 1, MPI_INT, sizes_.data(), 1, MPI_INT, 0, comm));
    for (std::size_t next = 1; next < sizes_.size(); ++next)
        offsets_[next] = offsets_[next - 1] + sizes_[next - 1];
    check_handled(PMPI_Gatherv(own.data(), size, MPI_BYTE, bytes_.data(), sizes_.data(),
                               offsets_.data(), MPI_BYTE, 0, comm));
}

} // namespace hwsplit::ompi
