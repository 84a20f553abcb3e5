#include "test/ompi/job.hpp"

using namespace test;

namespace {

// A layer cannot tell a copy of MPI_COMM_WORLD from a session's communicator.
ranks by_set(const std::string& name) {
    MPI_Comm parent = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &parent);
    ranks members =
        consume(split(MPI_COMM_TYPE_RESOURCE_GUIDED, {{"mpi_pset_name", name}}, 0, parent));
    MPI_Comm_free(&parent);
    return members;
}

} // namespace

TEST(the_world_reaches_across_nodes_and_self_is_alone) {
    pretend_host(rank < 4 ? "a" : "b");
    EXPECT_EQ(by_set("mpi://WORLD"), ranks{0, 1, 2, 3, 4, 5, 6, 7});
    EXPECT_EQ(by_set("mpix://SHARED"), mine({{0, 1, 2, 3}, {4, 5, 6, 7}}));
    EXPECT_EQ(by_set("mpi://self"), ranks{rank});
}

TEST(ranks_may_name_different_sets) {
    pretend_binding("0");
    const std::vector<std::string> names{"mpi://WORLD",  "hwloc://Core", "hwloc://L2Cache",
                                         "mpi://WORLD",  "no such set",  "mpi://SELF",
                                         "hwloc://core", "core"};
    EXPECT_EQ(by_set(names[static_cast<std::size_t>(rank)]), mine({{0, 3}, {1, 6}, {2}, {5}}));
}

TEST(a_resource_is_one_set_for_each_instance) {
    EXPECT_EQ(by_set("hwloc://Package"), mine({{0, 1, 2, 3}, {4, 5, 6, 7}}));
    EXPECT_EQ(by_set("hwloc://PU"), ranks());
}

TEST(the_predefined_communicators_derive_from_no_session) {
    for (MPI_Comm parent : {MPI_Comm{MPI_COMM_WORLD}, MPI_Comm{MPI_COMM_SELF}})
        EXPECT(split(MPI_COMM_TYPE_RESOURCE_GUIDED, {{"mpi_pset_name", "mpi://WORLD"}}, 0,
                     parent) == MPI_COMM_NULL);
}

TEST(self_never_joins_two_sides) {
    MPI_Comm inter = inter_communicator(rank < 4);
    EXPECT(split(MPI_COMM_TYPE_RESOURCE_GUIDED, {{"mpi_pset_name", "mpi://SELF"}}, 0, inter) ==
           MPI_COMM_NULL);
    MPI_Comm_free(&inter);
}
