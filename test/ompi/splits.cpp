#include "test/ompi/job.hpp"
#include "test/support/parked_thread.hpp"

#include <climits>

using namespace test;

namespace {

const std::vector<ranks> numa_nodes{{0, 1}, {2, 3}, {4, 5}, {6, 7}};
const ranks everyone{0, 1, 2, 3, 4, 5, 6, 7};

// One step of an unguided walk: the members, and the resource that it reports.
std::pair<ranks, std::string> walk(MPI_Comm& comm) {
    const info result;
    MPI_Comm next = MPI_COMM_NULL;
    EXPECT_EQ(MPI_Comm_split_type(comm, MPI_COMM_TYPE_HW_UNGUIDED, 0, result.handle, &next),
              MPI_SUCCESS);
    if (comm != MPI_COMM_WORLD)
        MPI_Comm_free(&comm);
    comm = next;
    return {members_of(comm), value_in(result.handle, "mpi_hw_resource_type")};
}

} // namespace

TEST(ranks_in_one_instance_share_a_communicator) {
    EXPECT_EQ(consume(split_by("hwloc://Machine")), everyone);
    EXPECT_EQ(consume(split_by("hwloc://Package")), mine({{0, 1, 2, 3}, {4, 5, 6, 7}}));
    EXPECT_EQ(consume(split_by("hwloc://Core")), ranks{rank});
    EXPECT_EQ(consume(split(MPI_COMM_TYPE_RESOURCE_GUIDED, {{"mpi_hw_resource_type", "numa"}})),
              mine(numa_nodes));
    pretend_binding("3");
    EXPECT_EQ(consume(split_by("hwloc://PU")), everyone);
}

TEST(ranks_may_spell_one_resource_differently) {
    const std::vector<std::string> spellings{"numa", "NUMANode", "HWLOC://numa", "numanode  "};
    EXPECT_EQ(consume(split_by(spellings[static_cast<std::size_t>(rank % 4)])), mine(numa_nodes));
}

TEST(members_are_ordered_by_key_and_then_by_rank) {
    const ranks key{5, INT_MIN, 5, INT_MAX, 0, 0, -1, 0};
    EXPECT_EQ(consume(split_by("socket", key[static_cast<std::size_t>(rank)])),
              mine({{1, 0, 2, 3}, {6, 4, 5, 7}}));
}

TEST(straddlers_and_unreadable_ranks_disturb_no_other) {
    bind_ranks({"0", "3-4", "1", "", "0-15", "5", "99", "4-7"});
    EXPECT_EQ(consume(split_by("NUMANode")), mine({{0, 2}, {5, 7}}));
    EXPECT_EQ(consume(split_by("Machine")), everyone);
}

TEST(no_resource_gives_no_communicator_and_no_noise) {
    EXPECT_EQ(
        standard_error_of([] {
            MPI_Comm result = MPI_COMM_WORLD;
            MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, MPI_INFO_NULL, &result);
            EXPECT(result == MPI_COMM_NULL);
            EXPECT(split(MPI_COMM_TYPE_RESOURCE_GUIDED, {{"other", "Core"}}) == MPI_COMM_NULL);
            for (const char* value : {"hwloc://Cor", "corezzz", "Die", "CPUKind"})
                EXPECT(split_by(value) == MPI_COMM_NULL);
        }),
        "");
}

TEST(undefined_ranks_stay_out_whatever_anyone_passes) {
    const auto without_0_and_5 = [](int type, const char* value) {
        if (rank == 0 || rank == 5)
            return consume(
                split(MPI_UNDEFINED, {{"mpi_hw_resource_type", "x"}, {"mpi_pset_name", "y"}}));
        return consume(split(type, {{"mpi_hw_resource_type", value}}));
    };
    const std::vector<ranks> packages{{1, 2, 3}, {4, 6, 7}};
    EXPECT_EQ(without_0_and_5(MPI_COMM_TYPE_HW_GUIDED, "Package"), mine(packages));
    EXPECT_EQ(without_0_and_5(MPI_COMM_TYPE_HW_UNGUIDED, "ignored"), mine(packages));
    EXPECT_EQ(without_0_and_5(MPI_COMM_TYPE_HW_GUIDED, "unknown"), ranks());
    EXPECT_EQ(without_0_and_5(MPI_COMM_TYPE_SHARED, "ignored"), mine({{1, 2, 3, 4, 6, 7}}));
    EXPECT_EQ(without_0_and_5(MPI_COMM_TYPE_HW_GUIDED, "mpi_shared_memory"),
              mine({{1, 2, 3, 4, 6, 7}}));
    EXPECT_EQ(without_0_and_5(MPI_UNDEFINED, "ignored"), ranks());
}

TEST(equal_instances_on_different_nodes_are_different_groups) {
    pretend_host(rank % 2 == 0 ? "even" : "odd");
    EXPECT_EQ(consume(split_by("Package")), mine({{0, 2}, {1, 3}, {4, 6}, {5, 7}}));
}

TEST(the_thread_scope_looks_at_the_caller_alone) {
    const parked_thread other;
    pretend_binding(rank < 4 ? "15" : "0", other.id());
    const auto by_numa = [](const char* scope) {
        return consume(split(MPI_COMM_TYPE_HW_GUIDED,
                             {{"mpi_hw_resource_type", "numa"}, {"hwsplit_scope", scope}}));
    };
    EXPECT_EQ(by_numa("process"), ranks());
    EXPECT_EQ(by_numa("Thread"), mine(numa_nodes));
}

TEST(an_unguided_walk_goes_down_the_machine_and_ends) {
    using step = std::pair<ranks, std::string>;
    MPI_Comm comm = MPI_COMM_WORLD;
    EXPECT_EQ(walk(comm), step{mine({{0, 1, 2, 3}, {4, 5, 6, 7}}), "hwloc://Package"});
    EXPECT_EQ(walk(comm), step{mine(numa_nodes), "hwloc://NUMANode"});
    EXPECT_EQ(walk(comm), step{{rank}, "hwloc://Core"});
    EXPECT_EQ(walk(comm), step{});
}

TEST(an_unguided_split_parts_nodes_first_and_needs_no_binding_for_it) {
    pretend_host(rank < 3 ? "a" : "b");
    bind_ranks({"0", ""});
    MPI_Comm comm = MPI_COMM_WORLD;
    EXPECT_EQ(walk(comm).second, "hwloc://Machine");
    EXPECT_EQ(consume(comm), mine({{0, 1, 2}, {3, 4, 5, 6, 7}}));
}

TEST(the_bases_own_types_and_values_still_work) {
    const ranks reversed(everyone.rbegin(), everyone.rend());
    EXPECT_EQ(consume(split(MPI_COMM_TYPE_SHARED, {}, -rank)), reversed);
    EXPECT_EQ(consume(split_by(" MPI_Shared_Memory", -rank)), reversed);
#ifdef OPEN_MPI
    EXPECT_EQ(consume(split(OMPI_COMM_TYPE_CLUSTER, {})), everyone);
    // Open MPI 4.1 has no guided split of its own.
    const ranks cluster = OMPI_MAJOR_VERSION >= 5 ? mine({{1, 2, 3, 4, 5, 6, 7}}) : ranks();
    EXPECT_EQ(consume(rank == 0 ? split(MPI_UNDEFINED, {}) : split_by("Cluster")), cluster);
#else
    // What MPICH makes of these depends on the hardware, but it does get to see them.
    setenv("HWSPLIT_VERBOSE", "1", 1);
    for (const char* value : {"bindset", "gpu0", "pci:0000:00:00.0"})
        EXPECT(!contains(standard_error_of([&] { consume(split_by(value)); }), "unknown"));
#endif
}

TEST(an_inter_communicator_joins_what_belongs_together_on_both_sides) {
    // NUMA node 0 has a rank on each side, 1 has only one side's, and 2 and 3 have two and one.
    bind_ranks({"0", "1", "4", "5", "8", "9", "10", "0-15"});
    const bool side = rank == 0 || rank == 5;
    MPI_Comm inter = inter_communicator(side);
    MPI_Comm result = split_by("numa", -rank, inter);
    const std::vector<ranks> remote{{1}, {0}, {}, {}, {5}, {6, 4}, {5}, {}};
    EXPECT_EQ(members_of(result, true), remote[static_cast<std::size_t>(rank)]);
    EXPECT_EQ(consume(result), mine({{0}, {1}, {5}, {6, 4}}));

    EXPECT_EQ(consume(split(rank == 1 ? int{MPI_UNDEFINED} : MPI_COMM_TYPE_SHARED, {}, 0, inter)),
              mine({{0, 5}, {2, 3, 4, 6, 7}}));
    EXPECT_EQ(consume(split(MPI_COMM_TYPE_HW_UNGUIDED, {}, 0, inter)),
              mine({{0}, {1, 2, 3}, {5}, {4, 6}}));
    MPI_Comm_free(&inter);
}

TEST(a_verbose_rank_says_why_it_got_nothing) {
    setenv("HWSPLIT_VERBOSE", "1", 1);
    pretend_binding(rank == 3 ? "0-15" : "0");
    EXPECT_EQ(standard_error_of([] { consume(split_by("numa")); }),
              rank != 3 ? ""
                        : "hwsplit: rank 3 is bound to CPUs 0-15, which span 4 NUMA nodes; try "
                          "--bind-to numa\n");
    const std::string unknown = standard_error_of([] { consume(split_by("a\x1b[2J")); });
    EXPECT_SAYS(unknown, R"(unknown resource "a\x1b[2J")");
    pretend_binding("0");
    const std::string end =
        standard_error_of([] { consume(split(MPI_COMM_TYPE_HW_UNGUIDED, {})); });
    EXPECT_SAYS(end, "the walk down the machine ends here");
}
