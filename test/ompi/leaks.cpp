#include "test/ompi/job.hpp"

#include <malloc.h>

#include <algorithm>
#include <climits>

using namespace test;

namespace {

// MPICH runs out of context ids after about 2,000 leaked communicators.
long bytes_lost_in(const std::function<void()>& round) {
    // A leak shows in every batch, and the growth of the MPI's free lists only in some.
    long least = LONG_MAX;
    for (int batch = 0; batch < 4; ++batch) {
        const auto before = static_cast<long>(mallinfo2().uordblks);
        constexpr long rounds = 750;
        for (long count = 0; count < rounds; ++count)
            round();
        least = std::min(least, (static_cast<long>(mallinfo2().uordblks) - before) / rounds);
    }
    return least;
}

constexpr long smallest_block = 24;

} // namespace

TEST(three_thousand_splits_leak_nothing) {
    EXPECT(bytes_lost_in([] {
               consume(split_by("NUMANode"));
               consume(split(rank == 0 ? int{MPI_UNDEFINED} : MPI_COMM_TYPE_SHARED, {}));
               consume(split(MPI_COMM_TYPE_HW_UNGUIDED, {{"a_hint", "1"}}));
               query();
           }) < smallest_block);
}

// Open MPI and MPICH 5 lose some bytes in each MPI_Intercomm_create.
TEST(splits_of_an_inter_communicator_lose_no_more_than_the_base_does) {
    const long by_the_base = bytes_lost_in([] { consume(inter_communicator(rank == 0)); });
    MPI_Comm inter = inter_communicator(rank == 0);
    EXPECT(bytes_lost_in([&] { consume(split_by("NUMANode", 0, inter)); }) <
           by_the_base + smallest_block);
    MPI_Comm_free(&inter);
}
