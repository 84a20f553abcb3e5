// The resources above the node, and the walk from there down to the CPU.
#include "test/ompi/job.hpp"

#include <array>
#include <utility>

using namespace test;

namespace {

// Four nodes of two ranks: n0 and n1 under one leaf, n2 under a leaf of that name below another
// spine, and n3 without an address.
class cluster {
public:
    cluster() {
        const std::string node = "n" + std::to_string(rank / 2);
        pretend_host(node);
        const std::array<std::string, 4> addresses{"a.leaf.n0", "a.leaf.n1", "b.leaf.n2",
                                                   "a.leaf.n0"};
        setenv("SLURM_TOPOLOGY_ADDR", addresses.at(static_cast<std::size_t>(rank / 2)).c_str(), 1);
        setenv("SLURM_TOPOLOGY_ADDR_PATTERN", "switch.switch.node", 1);
        setenv("HWSPLIT_LOCATION", rank < 2 ? "rack=r1" : "Rack = R2", 1);
    }
    cluster(const cluster&) = delete;
    cluster& operator=(const cluster&) = delete;
    ~cluster() {
        for (const char* name : {"SLURM_TOPOLOGY_ADDR", "HWSPLIT_LOCATION"})
            unsetenv(name);
    }
};

const std::vector<ranks> leaves{{0, 1, 2, 3}, {4, 5}};

// The name and size of each communicator on the way down.
std::vector<std::string> descent() {
    std::vector<std::string> steps;
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    for (std::size_t members = 2; members > 1;) {
        MPI_Comm next = MPI_COMM_NULL;
        EXPECT_EQ(hwsplit_comm_descend(comm, 0, &next), MPI_SUCCESS);
        consume(std::exchange(comm, next));
        members = members_of(comm).size();
        steps.push_back(name_of(comm) + " " + std::to_string(members));
    }
    consume(comm);
    return steps;
}

using steps = std::vector<std::string>;

} // namespace

TEST(ranks_under_one_switch_share_a_communicator_and_one_that_does_not_know_is_in_none) {
    const cluster job;
    EXPECT_EQ(consume(split_by("hwsplit://Switch1")), mine(leaves));
    EXPECT_EQ(consume(split_by("switch", -rank)), mine({{3, 2, 1, 0}, {5, 4}}));
    EXPECT_EQ(consume(split_by("Switch3")), ranks());
    EXPECT_EQ(consume(rank == 3 ? split(MPI_UNDEFINED, {}) : split_by("Rack")),
              mine({{0, 1}, {2, 4, 5, 6, 7}}));
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    EXPECT_EQ(consume(split(MPI_COMM_TYPE_RESOURCE_GUIDED, {{"mpi_pset_name", "hwsplit://Switch"}},
                            0, copy)),
              mine(leaves));
    MPI_Comm_free(&copy);
}

TEST(a_list_falls_back_through_the_network_and_an_unguided_split_starts_at_the_node) {
    const cluster job;
    MPI_Comm local = MPI_COMM_NULL;
    EXPECT_EQ(hwsplit_comm_split(MPI_COMM_WORLD, "Switch,Rack,Machine", 0, &local), MPI_SUCCESS);
    EXPECT_EQ(name_of(local), "hwsplit://Rack");
    EXPECT_EQ(consume(local), mine({{0, 1}, {2, 3, 4, 5, 6, 7}}));
    EXPECT_EQ(consume(split(MPI_COMM_TYPE_HW_UNGUIDED, {})), ranks{rank & ~1, rank | 1});
}

TEST(the_query_lists_the_levels_that_are_known) {
    const cluster job;
    keys expected{{"hwsplit://Switch1", "true"}, {"hwsplit://Switch2", "true"}};
    expected.resize(rank < 6 ? 2 : 0);
    expected.emplace_back("hwsplit://Rack", "true");
    const keys answer = query();
    EXPECT_EQ(keys(answer.begin() + 8, answer.end()), expected);
    ranks found(2);
    hwsplit_locate("Switch", found.data(), &found[1]);
    EXPECT_EQ(found, rank < 6 ? ranks{0, 1} : ranks{MPI_UNDEFINED, 0});
}

TEST(a_malformed_location_fails_everywhere_but_only_where_it_matters) {
    const cluster job;
    if (rank == 2)
        setenv("HWSPLIT_LOCATION", "rack:r1", 1);
    MPI_Comm local = MPI_COMM_WORLD;
    EXPECT_EQ(hwsplit_comm_split(MPI_COMM_WORLD, "Rack", 0, &local), MPI_ERR_ARG);
    EXPECT_SAYS(last_error(), rank == 2 ? "HWSPLIT_LOCATION has \"rack:r1\"" : "rank 2");
    EXPECT_EQ(consume(split_by("Core")), ranks{rank});
    if (rank != 2)
        return;
    MPI_Info answer = MPI_INFO_NULL;
    const std::string said =
        standard_error_of([&] { EXPECT_EQ(MPI_Get_hw_resource_info(&answer), MPI_ERR_ARG); });
    EXPECT_SAYS(said, "HWSPLIT_LOCATION has");
}

TEST(a_descent_goes_from_the_widest_level_of_the_network_to_each_rank_alone) {
    const cluster job;
    const std::vector<steps> expected{{"hwsplit://Rack 2", "hwloc://Core 1"},
                                      {"hwsplit://Rack 6", "hwsplit://Switch2 2", "hwloc://Core 1"},
                                      {"hwsplit://Rack 6", "hwsplit://Switch2 2", "hwloc://Core 1"},
                                      {"hwsplit://Rack 6", "hwloc://Machine 2", "hwloc://Core 1"}};
    EXPECT_EQ(descent(), expected[static_cast<std::size_t>(rank / 2)]);
}

TEST(a_descent_keeps_ranks_that_straddle_share_a_binding_or_cannot_read_theirs) {
    bind_ranks({"0-1", "0-1", "0-7", "", "0-15", "8", "9", "12"});
    const steps alone{"mpi://SELF 1"};
    const steps paired{"hwloc://Package 3", "hwloc://NUMANode 2", "mpi://SELF 1"};
    const steps apart{"hwloc://Package 3", "hwloc://NUMANode 2", "hwloc://PU 1"};
    const std::vector<steps> expected{
        paired, paired, {"hwloc://Package 3", "mpi://SELF 1"},      alone, alone,
        apart,  apart,  {"hwloc://Package 3", "hwloc://NUMANode 1"}};
    EXPECT_EQ(descent(), expected[static_cast<std::size_t>(rank)]);
}
