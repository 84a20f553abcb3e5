#include "test/ompi/job.hpp"

using namespace test;

namespace {

using named = std::pair<std::string, ranks>;

named fall_back(const char* resources, MPI_Comm parent = MPI_COMM_WORLD) {
    MPI_Comm local = MPI_COMM_WORLD;
    EXPECT_EQ(hwsplit_comm_split(parent, resources, -rank, &local), MPI_SUCCESS);
    return {name_of(local), consume(local)};
}

template <class Call>
ranks across(Call call, MPI_Comm local) {
    MPI_Comm result = MPI_COMM_WORLD;
    EXPECT_EQ(call(MPI_COMM_WORLD, local, &result), MPI_SUCCESS);
    return consume(result);
}

ranks index_and_count(MPI_Comm local) {
    ranks found{-7, -7};
    EXPECT_EQ(hwsplit_comm_index(MPI_COMM_WORLD, local, found.data(), &found[1]), MPI_SUCCESS);
    return found;
}

const std::vector<const char*> gpus{"0000:11:00.0", "0000:21:00.0", "0000:31:00.0", "0000:41:00.0"};

using choice = std::pair<int, ranks>;

choice assign(const std::vector<const char*>& devices, int expected_code = MPI_SUCCESS) {
    int chosen = -7;
    MPI_Comm sharers = MPI_COMM_WORLD;
    EXPECT_EQ(hwsplit_device_assign(MPI_COMM_WORLD, static_cast<int>(devices.size()),
                                    devices.data(), &chosen, &sharers),
              expected_code);
    return {chosen, consume(sharers)};
}

} // namespace

TEST(all_ranks_use_the_first_level_that_fits_everyone) {
    const char* list = "Die, Core,numa,Package,Machine";
    EXPECT_EQ(fall_back(list), named{"hwloc://Core", {rank}});
    if (rank == 2)
        pretend_binding("3-4");
    EXPECT_EQ(fall_back(list), named{"hwloc://Package", mine({{3, 2, 1, 0}, {7, 6, 5, 4}})});
    EXPECT_EQ(fall_back("Core,NUMANode"), named{});
    if (rank == 2)
        pretend_binding(cpus());
    EXPECT_EQ(fall_back(list), named{"hwloc://Machine", {7, 6, 5, 4, 3, 2, 1, 0}});
}

TEST(a_fallback_split_takes_an_inter_communicator) {
    MPI_Comm inter = inter_communicator(rank % 2 == 0);
    EXPECT_EQ(fall_back("PU,NUMANode", inter), named{"hwloc://NUMANode", {rank}});
    MPI_Comm_free(&inter);
}

TEST(a_mistyped_missing_or_different_list_fails_everywhere) {
    for (const char* odd : {"Cor,Machine", "Machine,Core", "", static_cast<const char*>(nullptr)}) {
        MPI_Comm local = MPI_COMM_WORLD;
        EXPECT_EQ(hwsplit_comm_split(MPI_COMM_WORLD, rank == 4 ? odd : "Core,Machine", 0, &local),
                  MPI_ERR_ARG);
        EXPECT(local == MPI_COMM_NULL);
    }
}

TEST(groups_are_numbered_by_their_rank_0) {
    // The groups are {6, 3, 0}, {2} and {5, 4}, and ranks 1 and 7 have none.
    const ranks colour{0, MPI_UNDEFINED, 1, 0, 2, 2, 0, MPI_UNDEFINED};
    const ranks number{2, MPI_UNDEFINED, 0, 2, 1, 1, 2, MPI_UNDEFINED};
    pretend_host(rank < 4 ? "a" : "b");
    MPI_Comm local = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, colour[static_cast<std::size_t>(rank)], -rank, &local);
    EXPECT_EQ(across(hwsplit_comm_leaders, local), mine({{2, 5, 6}}));
    EXPECT_EQ(across(hwsplit_comm_peers, local), mine({{2, 5, 6}, {4, 3}, {0}}));
    EXPECT_EQ(index_and_count(local), ranks{number[static_cast<std::size_t>(rank)], 3});
    consume(local);
}

TEST(there_may_be_no_groups_at_all) {
    EXPECT_EQ(across(hwsplit_comm_leaders, MPI_COMM_NULL), ranks());
    EXPECT_EQ(across(hwsplit_comm_peers, MPI_COMM_NULL), ranks());
    EXPECT_EQ(index_and_count(MPI_COMM_NULL), ranks{MPI_UNDEFINED, 0});
}

TEST(groups_that_do_not_fit_the_parent_fail_everywhere) {
    MPI_Comm package = split_by("Package");
    MPI_Comm inter = inter_communicator(rank < 4);
    MPI_Comm result = MPI_COMM_WORLD;
    int value = 0;
    EXPECT_EQ(hwsplit_comm_peers(MPI_COMM_WORLD, rank == 4 ? MPI_COMM_NULL : package, &result),
              MPI_ERR_ARG);
    EXPECT(result == MPI_COMM_NULL);
    EXPECT_EQ(hwsplit_comm_index(MPI_COMM_WORLD, package, &value, rank == 7 ? nullptr : &value),
              MPI_ERR_ARG);
    EXPECT_EQ(hwsplit_comm_leaders(MPI_COMM_WORLD, rank == 1 ? inter : package, &result),
              MPI_ERR_COMM);
    EXPECT_EQ(hwsplit_comm_leaders(inter, package, &result), MPI_ERR_COMM);
    // The arguments are swapped, which shows in the group and not only in its rank 0.
    EXPECT_EQ(hwsplit_comm_leaders(package, MPI_COMM_WORLD, &result), MPI_ERR_ARG);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&package);
}

TEST(each_rank_gets_the_device_of_its_numa_node) {
    EXPECT_EQ(assign(gpus), choice{3 - rank / 2, mine({{0, 1}, {2, 3}, {4, 5}, {6, 7}})});
}

TEST(each_node_balances_its_own_devices) {
    pretend_host(rank % 2 == 0 ? "even" : "odd");
    EXPECT_EQ(assign(gpus), choice{3 - rank / 2, {rank}});
}

TEST(the_choice_is_a_position_in_the_ranks_own_list) {
    const std::vector<std::vector<const char*>> lists{
        {gpus[3], gpus[2]}, {"00000000:31:00.0", gpus[3]}, {}, {gpus[2]}, {}, {}, {}, {}};
    const std::vector<choice> expected{{0, {0, 1}}, {1, {0, 1}}, {MPI_UNDEFINED, {}}, {0, {3}}};
    EXPECT_EQ(assign(lists[static_cast<std::size_t>(rank)]),
              expected[static_cast<std::size_t>(rank < 4 ? rank : 2)]);
}

TEST(a_rank_without_a_binding_still_gets_a_device_and_hears_that_it_is_far) {
    setenv("HWSPLIT_VERBOSE", "1", 1);
    if (rank == 7)
        pretend_binding(cpus());
    const std::string said = standard_error_of([] { EXPECT_EQ(assign(gpus).first, 3 - rank / 2); });
    EXPECT_EQ(contains(said, "got the device \"0000:11:00.0\""), rank == 7);
}

TEST(a_bad_device_fails_on_every_node) {
    pretend_host(rank < 4 ? "a" : "b");
    for (const auto& odd : std::vector<std::vector<const char*>>{
             {gpus[0], "gpu0"}, {nullptr}, std::vector(513, gpus[0])})
        EXPECT_EQ(assign(rank == 6 ? odd : gpus, MPI_ERR_ARG), choice{MPI_UNDEFINED, {}});
}
