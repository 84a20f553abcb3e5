// A job of more ranks than the other suites have.
#include "test/ompi/job.hpp"

using namespace test;

namespace {

template <class Belongs>
ranks all_where(Belongs belongs) {
    ranks members;
    for (int other = 0; belongs(rank) && other < size; ++other)
        if (belongs(other))
            members.push_back(other);
    return members;
}

} // namespace

TEST(splits_give_the_same_groups) {
    EXPECT(size > 128);
    EXPECT_EQ(consume(split_by("Core")),
              all_where([](int other) { return other % 8 == rank % 8; }));
    EXPECT_EQ(consume(split(MPI_COMM_TYPE_SHARED, {})), all_where([](int) { return true; }));
    EXPECT_EQ(consume(split(rank == 77 ? int{MPI_UNDEFINED} : MPI_COMM_TYPE_SHARED, {})),
              all_where([](int other) { return other != 77; }));
}

TEST(mistakes_still_reach_everyone) {
    MPI_Comm result = MPI_COMM_WORLD;
    EXPECT_EQ(MPI_Comm_split_type(MPI_COMM_WORLD, rank == 9 ? 12345 : MPI_COMM_TYPE_SHARED, 0,
                                  MPI_INFO_NULL, &result),
              MPI_ERR_ARG);
}
