#include "test/ompi/job.hpp"

using namespace test;

// Rank 6 takes the first step as release 0.1 does.
TEST(another_release_is_named_as_the_cause) {
    if (rank != 6) {
        MPI_Comm result = MPI_COMM_WORLD;
        EXPECT_EQ(hwsplit_comm_split(MPI_COMM_WORLD, "Core", 0, &result), MPI_ERR_OTHER);
        EXPECT_SAYS(last_error(), "another has a release that cannot work with it");
        return;
    }
    std::vector<char> records(56 * static_cast<std::size_t>(size));
    records[56 * 6 + 54] = 5;
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5
    MPI_Request pending = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, records.data(), 56 * size, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD,
                   &pending);
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
#else
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, records.data(), 56, MPI_BYTE, MPI_COMM_WORLD);
#endif
}
