// The real machine, and whatever hosts, cgroups and bindings the launcher gave. The expected groups
// come from a plain hwloc discovery and the kernel's masks.
#include "test/ompi/job.hpp"
#include "test/support/parked_thread.hpp"

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <fstream>

using namespace test;

namespace {

std::atomic<int> topologies_loaded;

cpus own_mask() {
    cpus mask;
    EXPECT_EQ(sched_getaffinity(0, sizeof mask, reinterpret_cast<cpu_set_t*>(&mask)), 0);
    return mask;
}

std::vector<model_rank> real_job() {
    struct whereabouts {
        std::array<char, 256> host{};
        cpus mask = own_mask();
    } own;
    gethostname(own.host.data(), own.host.size() - 1);
    std::vector<whereabouts> all(static_cast<std::size_t>(size));
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, MPI_COMM_WORLD);
    std::vector<model_rank> job;
    for (const whereabouts& each : all) {
        int host = 0;
        while (all[static_cast<std::size_t>(host)].host != each.host)
            ++host;
        job.push_back({host, each.mask});
    }
    return job;
}

long reads_so_far() {
    std::ifstream counts("/proc/thread-self/io");
    long count = -1;
    for (std::string name; name != "syscr:" && counts >> name >> count;) {
    }
    return count;
}

void expect_the_models_groups() {
    const auto job = real_job();
    const keys answer = query();
    EXPECT_EQ(list_of(own_mask()), list_of(*job[static_cast<std::size_t>(rank)].binding));

    hwloc_topology_t handle = nullptr;
    hwloc_topology_init(&handle);
    const hwloc_handle owner(handle);
    hwloc_topology_set_flags(handle, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_topology_set_components(handle, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    EXPECT_EQ(hwloc_topology_load(handle), 0);
    const model machine(handle);

    keys expected_answer;
    for (std::size_t type = 0; type < uris.size(); ++type) {
        const ranks expected = machine.guided(job, rank, type).members;
        EXPECT_EQ(consume(split_by(uris[type])), expected);
        int index = 0;
        int count = 0;
        hwsplit_locate(uris[type].c_str(), &index, &count);
        EXPECT_EQ(count, static_cast<int>(machine.instances(type).size()));
        if (count > 0)
            expected_answer.emplace_back(uris[type], expected.empty() ? "false" : "true");
    }
    EXPECT_EQ(answer, expected_answer);
    EXPECT_EQ(consume(split(MPI_COMM_TYPE_HW_UNGUIDED, {})), machine.unguided(job, rank).members);
}

} // namespace

// The bare row of CPUs by which hwsplit reads the cgroup has no cores.
[[gnu::visibility("default")]] int hwloc_topology_load(hwloc_topology_t topology) {
    const int code =
        reinterpret_cast<decltype(&hwloc_topology_load)>(dlsym(RTLD_NEXT, __func__))(topology);
    topologies_loaded +=
        code == 0 && hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE) > 0 ? 1 : 0;
    return code;
}

// A discovery reads dozens of files even on one CPU.
TEST(the_first_call_takes_the_launchers_topology) {
    if (setting("HWSPLIT_TEST_LAUNCHER_SHARES", 0) == 0)
        return skip("no launcher's topology is expected here");
    const long before = reads_so_far();
    if (before < 0)
        return skip("the kernel does not count reads");
    EXPECT(!query().empty());
    EXPECT(reads_so_far() - before < 15);
}

TEST(at_most_one_rank_of_each_node_discovers_the_topology) {
    const int before = topologies_loaded;
    consume(split_by("Core"));
    int discoverers = topologies_loaded - before;
    MPI_Comm node = split_by("Machine");
    MPI_Allreduce(MPI_IN_PLACE, &discoverers, 1, MPI_INT, MPI_SUM, node);
    MPI_Comm_free(&node);
    // This variable asks each rank for a topology of its own.
    if (std::getenv("HWLOC_THISSYSTEM") != nullptr)
        EXPECT_EQ(discoverers, size);
    else
        EXPECT(discoverers <= 1);
}

TEST(the_groups_are_the_models) {
    expect_the_models_groups();
}

TEST(the_job_has_the_hosts_that_it_was_given) {
    MPI_Comm node = split_by("Machine");
    int index = 0;
    int count = 0;
    hwsplit_comm_index(MPI_COMM_WORLD, node, &index, &count);
    EXPECT_EQ(count, setting("HWSPLIT_TEST_HOSTS", 1));
    MPI_Comm_free(&node);
}

// A runtime's helper spreads over all that the cgroup allows, which only the kernel can tell.
TEST(a_helper_on_all_allowed_cpus_changes_nothing) {
    const keys before = query();
    const parked_thread helper;
    const cpus everything = cpus().set();
    EXPECT_EQ(sched_setaffinity(helper.id(), sizeof everything,
                                reinterpret_cast<const cpu_set_t*>(&everything)),
              0);
    EXPECT_EQ(query(), before);
}

// The MPI's own threads keep their mask, which counts if it is confined; so all are moved.
TEST(a_rank_rebound_from_outside_moves_at_once) {
    const cpus mask = own_mask();
    std::size_t last = mask.size() - 1;
    while (!mask[last])
        --last;
    const std::string command =
        "taskset -a -c -p " + std::to_string(last) + " " + std::to_string(getpid()) + " >/dev/null";
    EXPECT_EQ(std::system(command.c_str()), 0);
    EXPECT_EQ(own_mask().count(), 1U);
    expect_the_models_groups();
}
