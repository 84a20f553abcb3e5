#include "ompi/communicator/record_exchange.hpp"

#include "ompi/base/base.hpp"
#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/limits.hpp"
#include "ompi/runtime/handles.hpp"

#include <atomic>
#include <cstring>
#include <new>
#include <thread>

namespace hwsplit::ompi {
namespace {

std::atomic_flag reserve_in_use;

// Like the size of a record, this is the same in every release.
using agreement_bytes = std::array<std::byte, 512>;
static_assert(sizeof(opal::agreement) <= sizeof(agreement_bytes) &&
              std::is_trivially_copyable_v<opal::agreement>);

opal::agreement agreement_at(const void* bytes) {
    opal::agreement value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    return value;
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI_User_function.
void merge_agreements(void* in, void* in_out, int* count, MPI_Datatype* /*type*/) {
    for (int index = 0; index < *count; ++index) {
        agreement_bytes* const target = static_cast<agreement_bytes*>(in_out) + index;
        opal::agreement merged = agreement_at(target);
        merged.merge(agreement_at(static_cast<agreement_bytes*>(in) + index));
        std::memcpy(target, &merged, sizeof merged);
    }
}

opal::agreement reduce_records(const opal::split_record& own, int rank, MPI_Comm comm) {
    owned_datatype whole;
    owned_op merge;
    check(PMPI_Type_contiguous(sizeof(agreement_bytes), MPI_BYTE, whole.out()));
    check(PMPI_Type_commit(whole.out()));
    check(PMPI_Op_create(merge_agreements, 1, merge.out()));
    const opal::agreement alone({&own, 1}, rank);
    agreement_bytes bytes{};
    std::memcpy(bytes.data(), &alone, sizeof alone);
    reduce(bytes.data(), 1, whole.get(), merge.get(), comm);
    return agreement_at(bytes.data());
}

// MPI_Iallgather would send to every rank, so where blocking is slow a reduction stands in for it.
// Two ranks swap their records faster in a blocking gather.
void gather_records(const opal::split_record& own, int rank, std::span<opal::split_record> all,
                    MPI_Comm comm) {
    if (all.size() > 2 && base::first_blocking_collective_is_slow()) {
        std::memset(all.data(), 0, all.size_bytes());
        all[static_cast<std::size_t>(rank)] = own;
        reduce(all.data(), all.size_bytes(), MPI_BYTE, MPI_BOR, comm);
    } else {
        check_handled(
            PMPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, comm));
    }
}

} // namespace

struct record_exchange::buffer {
    std::array<opal::split_record, gather_limit> records;
    std::array<int, gather_limit> room;
};

// A rank without memory must still take part, and a thread's stack may be too small for this.
record_exchange::buffer record_exchange::reserve_;

record_exchange::record_exchange(MPI_Comm comm, int rank, int size) noexcept
    : comm_(comm), rank_(rank),
      gathered_(size <= limits().gathered_ranks ? static_cast<std::size_t>(size) : 0) {
    while (gathered_ > 0 && buffer_ == nullptr) {
        buffer_ = reserve_in_use.test_and_set() ? new (std::nothrow) buffer : &reserve_;
        if (buffer_ == nullptr)
            std::this_thread::yield();
    }
}

record_exchange::~record_exchange() {
    if (buffer_ == &reserve_)
        reserve_in_use.clear();
    else
        delete buffer_;
}

opal::agreement record_exchange::run(const opal::split_record& own) {
    if (gathered_ == 0)
        return reduce_records(own, rank_, comm_);
    gather_records(own, rank_, std::span(buffer_->records).first(gathered_), comm_);
    return opal::agreement(records());
}

std::span<const opal::split_record> record_exchange::records() const {
    return {gathered_ > 0 ? buffer_->records.data() : nullptr, gathered_};
}

std::span<int> record_exchange::room() const {
    return {gathered_ > 0 ? buffer_->room.data() : nullptr, gathered_};
}

} // namespace hwsplit::ompi
