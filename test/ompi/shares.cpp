// What a rank's hardware amounts to: its share of it, its size, and a table in it.
#include "test/ompi/job.hpp"

using namespace test;

namespace {

int share(const char* resource, int expected_code = MPI_SUCCESS) {
    int count = -7;
    EXPECT_EQ(hwsplit_share(MPI_COMM_WORLD, resource, &count), expected_code);
    return count;
}

// The group, once each member has seen what the others wrote.
ranks share_a_table(const char* resources, MPI_Aint bytes, int expected_code = MPI_SUCCESS) {
    int* table = &rank;
    MPI_Comm local = MPI_COMM_WORLD;
    MPI_Win window = MPI_WIN_NULL;
    EXPECT_EQ(
        hwsplit_win_allocate_shared(MPI_COMM_WORLD, resources, bytes, &table, &local, &window),
        expected_code);
    if (local == MPI_COMM_NULL) {
        EXPECT(table == nullptr && window == MPI_WIN_NULL);
        return {};
    }
    MPI_Win_fence(0, window);
    if (bytes > 0)
        table[rank] = 100 + rank;
    MPI_Win_fence(0, window);
    for (const int member : members_of(local))
        EXPECT(bytes == 0 || table[member] == 100 + member);
    MPI_Win_free(&window);
    EXPECT_SAYS(name_of(local), resources[0] == 'm' ? "mpi_shared_memory" : "hwloc://");
    return consume(local);
}

} // namespace

TEST(a_share_follows_the_bindings_on_the_node) {
    EXPECT_EQ(share("PU"), 2);
    pretend_host(rank < 2 ? "a" : rank < 5 ? "b" : "c");
    bind_ranks({"0-15", "0-15", "0-15", "0-7", "", "0-7", "8-15", "8-15"});
    EXPECT_EQ(share("core"), ranks{4, 4, 6, 2, 1, 4, 2, 2}[static_cast<std::size_t>(rank)]);
    EXPECT_EQ(share("NUMANode"), ranks{2, 2, 3, 1, 1, 2, 1, 1}[static_cast<std::size_t>(rank)]);
    for (const char* single : {"Machine", "Die", "Rack"})
        EXPECT_EQ(share(single), 1);
}

TEST(a_share_of_different_or_unknown_resources_fails_everywhere) {
    for (const char* odd : {"PU", "Cor", static_cast<const char*>(nullptr)})
        EXPECT_EQ(share(rank == 3 ? odd : "Core", MPI_ERR_ARG), 1);
}

TEST(an_instance_is_described_by_the_kernels_number_and_its_size) {
    using description = std::pair<int, long long>;
    const auto describe = [](const char* resource) {
        description found{-7, -7};
        EXPECT_EQ(hwsplit_describe(resource, &found.first, &found.second), MPI_SUCCESS);
        return found;
    };
    constexpr long long gib = 1 << 30;
    EXPECT_EQ(describe("numa"), description{8 * (rank / 2), 3 * gib});
    EXPECT_EQ(describe("Package"), description{rank / 4, 6 * gib});
    EXPECT_EQ(describe("L3Cache").second, 32 << 20);
    EXPECT_EQ(describe("Core"), description{rank, 0});
    for (const char* none : {"PU", "Die", "Rack"})
        EXPECT_EQ(describe(none), description{MPI_UNDEFINED, 0});
    description ignored;
    EXPECT_EQ(hwsplit_describe("Cor", &ignored.first, &ignored.second), MPI_ERR_ARG);
    EXPECT_EQ(hwsplit_describe("Core", &ignored.first, nullptr), MPI_ERR_ARG);
}

TEST(a_list_may_end_in_shared_memory) {
    for (const auto& [list, level] : {std::pair{"PU, MPI_Shared_Memory ,Core", "mpi_shared_memory"},
                                      {"Core,mpi_shared_memory", "hwloc://Core"}}) {
        MPI_Comm local = MPI_COMM_NULL;
        EXPECT_EQ(hwsplit_comm_split(MPI_COMM_WORLD, list, -rank, &local), MPI_SUCCESS);
        EXPECT_EQ(name_of(local), level);
        EXPECT_EQ(consume(local), *level == 'm' ? ranks{7, 6, 5, 4, 3, 2, 1, 0} : ranks{rank});
    }
}

TEST(each_group_gets_one_table_that_all_of_it_can_map) {
    EXPECT_EQ(share_a_table("NUMANode,Machine", rank < 2 ? 4096 : 32), ranks{rank & ~1, rank | 1});
    EXPECT_EQ(share_a_table("Core", 32), ranks{rank});
    EXPECT_EQ(share_a_table("mpi_shared_memory", 0).size(), 8U);
    EXPECT_EQ(share_a_table("PU", 32), ranks());
}

TEST(a_bad_or_uneven_size_of_table_fails_in_every_group) {
    for (const MPI_Aint odd : {-1, 64})
        EXPECT_EQ(share_a_table("NUMANode", rank == 5 ? odd : 32, MPI_ERR_ARG), ranks());
}
