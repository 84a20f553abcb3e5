// What follows from a rank's binding and variables, or from its real threads, on its hardware.
#pragma once

#include "opal/placement/footprint.hpp"
#include "opal/placement/placement.hpp"

namespace hwsplit::opal {

// A node's hardware, with what the ranks on it have in common.
struct machine_index {
    explicit machine_index(const hardware& node);

    // The kernel's number for a NUMA node if that is known, and else its position.
    int numa_number(std::size_t position) const { return numa_numbers[position]; }
    // Of a position in the devices, as the GPU runtimes count without a variable or a cgroup.
    int gpu_number(std::size_t device) const;

    const hardware& machine;
    footprint_table footprints;
    std::vector<std::size_t> gpus;
    // For each device, and for each memory node by its number.
    std::vector<const footprint*> device_locality;
    std::map<int, const footprint*> memory_locality;
    std::vector<int> numa_numbers;
};

// Threads that may each run anywhere in one footprint.
struct thread_set {
    const footprint* where;
    int count;
};
using thread_sets = std::vector<thread_set>;

enum class thread_source { assumed, stated, observed };

// Ranks that are alike in all of this share one.
struct rank_profile {
    // Null if the rank's placement is unknown. Then only the thread count and `context` are set.
    const footprint* binding = nullptr;
    // Where its threads can be: the binding, unless they are given CPUs by number or were seen.
    const footprint* reach = nullptr;
    // For each of the node's resources, the id of the instance that holds the rank, or -1.
    std::array<int, node_resource_count> instances{};

    int thread_count = 1;
    thread_source source = thread_source::assumed;
    thread_sets threads;
    // As in openmp_team.
    std::string pinned_by;
    bool names_cpus = false;
    // Where the count is assumed, the threads that an OpenMP program would start.
    thread_sets default_threads;
    // Where the runtimes differ, those of GCC's.
    thread_sets gcc_threads;

    gpu_visibility gpus;
    // Of the memory that it was seen to have.
    std::uint64_t bytes = 0;
    std::uint64_t far_bytes = 0;
    const rank_context* context = nullptr;

    // Equal for ranks that are placed alike on like hardware.
    int signature = 0;

    // Less than this may be only what the loader and MPI touched before the rank was bound.
    bool has_far_memory() const { return far_bytes >= 16 << 20 && far_bytes > bytes / 2; }
};

// How near the nearest memory is, and whether a memory node is farther. One that is unknown is not.
remoteness nearest_memory(const machine_index& index, const footprint& cpus);
bool is_far_memory(const machine_index& index, const footprint& cpus, int memory_node);

class profile_table {
public:
    explicit profile_table(const placement& job) : job_(job) {}

    // Null if the node's hardware is unknown.
    machine_index* index_of(entry node);

    // With `renumbered`, a cgroup that was not recorded may have changed what GPU indexes mean.
    const rank_profile& of(int rank, bool renumbered = false);

private:
    rank_profile work_out(int rank, bool renumbered);
    void add_threads(rank_profile& profile, int rank, machine_index& index) const;
    int signature_of(const rank_profile& profile, int rank);

    const placement& job_;
    std::map<entry, machine_index> machines_;
    std::map<std::array<entry, 6>, rank_profile> profiles_;
    std::map<std::pair<std::string, memory_policy>, int> signatures_;
};

} // namespace hwsplit::opal
