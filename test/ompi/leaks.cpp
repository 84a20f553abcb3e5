#include "test/ompi/job.hpp"

#include <malloc.h>

using namespace test;

// MPICH runs out of context ids after about 2,000 leaked communicators.
TEST(three_thousand_splits_leak_nothing) {
    MPI_Comm inter = inter_communicator(rank % 2 == 0);
    const auto round = [&] {
        consume(split_by("NUMANode"));
        consume(split_by("NUMANode", 0, inter));
        consume(split(rank == 0 ? MPI_UNDEFINED : MPI_COMM_TYPE_SHARED, {}));
        consume(split(MPI_COMM_TYPE_HW_UNGUIDED, {{"a_hint", "1"}}));
        query();
    };
    for (int warming = 0; warming < 200; ++warming)
        round();
    const auto before = static_cast<long>(mallinfo2().uordblks);
    constexpr long rounds = 3000;
    for (long count = 0; count < rounds; ++count)
        round();
    // Less than the smallest block for each round.
    EXPECT(static_cast<long>(mallinfo2().uordblks) - before < rounds * 24);
    MPI_Comm_free(&inter);
}
