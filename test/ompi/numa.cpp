// The pages of a shared table, and a container's quota, on a real kernel with 4 NUMA nodes. The job
// has two ranks on each, in a cgroup with the time of 12 CPUs.
#include "test/ompi/job.hpp"

#include <linux/mempolicy.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <set>

using namespace test;

TEST(a_table_lies_on_its_groups_numa_node_whatever_the_policy_and_whoever_writes) {
    const unsigned long all_nodes = 0xf;
    EXPECT_EQ(syscall(SYS_set_mempolicy, MPOL_INTERLEAVE, &all_nodes, 5), 0);
    int own_node = -1;
    long long memory = 0;
    hwsplit_describe("NUMANode", &own_node, &memory);
    EXPECT_EQ(own_node, sched_getcpu() / 4);

    for (const char* level : {"NUMANode,Machine", "Core"}) {
        constexpr int bytes = 1 << 20;
        char* table = nullptr;
        MPI_Comm local = MPI_COMM_NULL;
        MPI_Win window = MPI_WIN_NULL;
        EXPECT_EQ(
            hwsplit_win_allocate_shared(MPI_COMM_WORLD, level, bytes, &table, &local, &window),
            MPI_SUCCESS);
        std::set<int> nodes;
        // The first page may hold the MPI's own data too, which every rank has mapped already.
        for (int offset = 4096; offset < bytes; offset += 4096) {
            int node = -1;
            table[offset] = 1;
            syscall(SYS_get_mempolicy, &node, nullptr, 0, table + offset,
                    MPOL_F_NODE | MPOL_F_ADDR);
            nodes.insert(node);
        }
        EXPECT_EQ(nodes, std::set{own_node});
        MPI_Win_free(&window);
        EXPECT_EQ(consume(local).size(), *level == 'N' ? 2U : 1U);
    }
}

TEST(a_quota_is_shared_among_the_ranks_under_it) {
    int count = 0;
    // Each has two CPUs, but the time of only one and a half.
    hwsplit_share(MPI_COMM_WORLD, "PU", &count);
    EXPECT_EQ(count, 1);
    hwsplit_share(MPI_COMM_SELF, "PU", &count);
    EXPECT_EQ(count, 2);
}
