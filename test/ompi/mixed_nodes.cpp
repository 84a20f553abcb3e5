// Nodes with different hardware in one job.
#include "test/ompi/job.hpp"

using namespace test;

TEST(each_node_follows_its_own_machine) {
    const bool large = rank < 2;
    pretend_host(large ? "large" : "small");
    pretend_machine(large ? usual_machine() : xml_of(load_synthetic("pack:1 die:2 core:4 pu:1")));
    bind_ranks({"0", "4"});
    EXPECT_EQ(query().at(3).first, large ? "hwloc://Core" : "hwloc://Die");
    EXPECT_EQ(consume(split_by("NUMANode")), mine({{0}, {1}, {2, 3}}));
    EXPECT_EQ(consume(split_by("Die")), mine({{2}, {3}}));

    MPI_Comm local = MPI_COMM_NULL;
    hwsplit_comm_split(MPI_COMM_WORLD, "L3Cache,Die,Package", 0, &local);
    EXPECT_EQ(consume(local), mine({{0, 1}, {2, 3}}));
}

// The groups mean little then, but all ranks must still reach the same ones.
TEST(ranks_of_one_node_that_disagree_about_it_still_agree_on_the_groups) {
    bind_ranks({"0", "4", "1", "7"});
    for (int round = 0; round < 2; ++round) {
        MPI_Comm group = round == 0 ? split(MPI_COMM_TYPE_HW_UNGUIDED, {}) : split_by("Core");
        const ranks own = members_of(group);
        ranks leaders = own;
        if (group != MPI_COMM_NULL)
            MPI_Bcast(leaders.data(), static_cast<int>(leaders.size()), MPI_INT, 0, group);
        EXPECT_EQ(leaders, own);
        consume(group);
    }
}
