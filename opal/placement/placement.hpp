// Where a job's ranks are: all that a report needs, and all that a snapshot holds.
#pragma once

#include "opal/device/visibility.hpp"
#include "opal/launcher/launcher.hpp"
#include "opal/placement/activity.hpp"
#include "opal/placement/openmp_team.hpp"
#include "opal/topology/network.hpp"
#include "opal/topology/topology.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hwsplit::opal {

// A NUMA node as the kernel has it. Unlike the topology's, it may be HBM or CXL beside another.
struct memory_node {
    int number;
    cpu_set local;
    bool has_memory;
};

// Without what differs between like nodes, so that they can share it.
struct hardware {
    topology layout;
    // GPUs and network cards, by address.
    std::vector<peripheral> devices;
    // By number. Empty if they are unknown.
    std::vector<memory_node> memory_nodes = {};
};

// An index into one of a placement's tables, or `unknown`.
using entry = int;
inline constexpr entry unknown = -1;

struct placed_node {
    std::string name;
    entry hardware = unknown;
    std::uint64_t memory = 0;
};

enum class memory_mode { local, bind, preferred, interleave };
inline constexpr std::array<const char*, 4> memory_mode_names{"local", "bind", "preferred",
                                                              "interleave"};

// Where the kernel takes a process's memory from. NUMA nodes go by the kernel's numbers, rising.
struct memory_policy {
    memory_mode mode = memory_mode::local;
    std::vector<int> nodes;
    // Those that the cgroup allows. Empty if that is all.
    std::vector<int> allowed;

    auto operator<=>(const memory_policy&) const = default;
};

// What many ranks have in common.
struct rank_context {
    // Those that bear on threads, on GPUs and on the launcher's options.
    variable_map variables;
    // Why the binding is unknown.
    std::string problem;
    gpu_access gpus = {};
    memory_policy memory = {};

    auto operator<=>(const rank_context&) const = default;
};

struct placed_rank {
    entry node;
    entry binding;
    // The CPUs that its cgroup allows, or that the launcher says the job was given.
    entry allowed;
    entry context;
    entry network = unknown;
    // Only of a real program.
    entry activity = unknown;
};

// Holds each distinct value once, so that equal values have equal entries.
template <class Value, class Key>
class table {
public:
    entry add(const Key& key, const Value& value) {
        const auto [known, added] = entries_.try_emplace(key, static_cast<entry>(values_.size()));
        if (added)
            values_.push_back(value);
        return known->second;
    }
    const Value& operator[](entry index) const { return values_[static_cast<std::size_t>(index)]; }
    const std::vector<Value>& values() const { return values_; }

private:
    std::map<Key, entry> entries_;
    std::vector<Value> values_;
};

struct placement {
    const launcher* started_by = &other_launcher();
    // From --threads; it overrides every rank's OMP_NUM_THREADS, and the threads that it was seen
    // to have.
    std::optional<int> threads;
    std::vector<hardware> machines;
    std::vector<placed_node> nodes;
    table<cpu_set, std::string> cpu_sets;
    table<rank_context, rank_context> contexts;
    table<network_location, network_location> networks;
    std::vector<activity> activities;
    std::vector<placed_rank> ranks;

    entry add(const cpu_set& cpus) { return cpu_sets.add(cpus.list(), cpus); }
    entry add(const rank_context& context) { return contexts.add(context, context); }
    entry add(const network_location& where) { return networks.add(where, where); }
    entry add(activity observed) {
        activities.push_back(std::move(observed));
        return static_cast<entry>(activities.size() - 1);
    }

    int rank_count() const { return static_cast<int>(ranks.size()); }
    const placed_rank& rank(int number) const { return ranks[static_cast<std::size_t>(number)]; }
    const placed_node& node(entry index) const { return nodes[static_cast<std::size_t>(index)]; }
    // Null if no rank of the node could read it.
    const hardware* hardware_of(entry node_index) const {
        const entry index = node(node_index).hardware;
        return index != unknown ? &machines[static_cast<std::size_t>(index)] : nullptr;
    }
    const activity* activity_of(int number) const {
        const entry index = rank(number).activity;
        return index != unknown ? &activities[static_cast<std::size_t>(index)] : nullptr;
    }
};

} // namespace hwsplit::opal
