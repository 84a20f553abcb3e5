// Each rank has a host name of its own, as in a container for each.
#include "test/ompi/job.hpp"

#include <unistd.h>

using namespace test;

TEST(ranks_that_the_launcher_put_on_one_host_are_on_one_node) {
    const std::string name = "container" + std::to_string(rank);
    EXPECT_EQ(sethostname(name.data(), name.size()), 0);
    const int first = rank - rank % 2;
    EXPECT_EQ(consume(split_by("Machine")), ranks{first, first + 1});

    const char* const gpus[] = {"0000:fd:1f.0", "0000:fe:1f.0"};
    int chosen = -1;
    MPI_Comm sharers = MPI_COMM_NULL;
    hwsplit_device_assign(MPI_COMM_WORLD, 2, gpus, &chosen, &sharers);
    EXPECT_EQ(chosen, rank % 2);
    EXPECT_EQ(consume(sharers), ranks{rank});
}
