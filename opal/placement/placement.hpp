// Where a job's ranks are: all that a report needs, and all that a snapshot holds.
#pragma once

#include "opal/launcher/launcher.hpp"
#include "opal/topology/topology.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hwsplit::opal {

struct peripheral {
    bool is_gpu;
    std::string address;
    // The PCI vendor and device, as "10de:20b0".
    std::string model;
    cpu_set local;
};

// Without what differs between like nodes, so that they can share it.
struct hardware {
    topology layout;
    // GPUs and network cards, by address.
    std::vector<peripheral> devices;
};

// An index into one of a placement's tables, or `unknown`.
using entry = int;
inline constexpr entry unknown = -1;

struct placed_node {
    std::string name;
    entry hardware = unknown;
    std::uint64_t memory = 0;
};

struct rank_context {
    // Those that bear on threads and on GPUs.
    std::map<std::string, std::string> variables;
    // Why the binding is unknown.
    std::string problem;

    auto operator<=>(const rank_context&) const = default;
};

struct placed_rank {
    entry node;
    entry binding;
    entry allowed;
    entry context;
};

// Holds each distinct value once, so that equal values have equal entries.
template <class Value, class Key>
class table {
public:
    entry add(const Key& key, Value value) {
        const auto [known, added] = entries_.try_emplace(key, static_cast<entry>(values_.size()));
        if (added)
            values_.push_back(std::move(value));
        return known->second;
    }
    const Value& operator[](entry index) const { return values_[static_cast<std::size_t>(index)]; }
    const std::vector<Value>& values() const { return values_; }

private:
    std::map<Key, entry> entries_;
    std::vector<Value> values_;
};

inline constexpr int thread_limit = 1 << 16;

struct placement {
    const launcher* started_by = &other_launcher();
    // From --threads; it overrides every rank's OMP_NUM_THREADS.
    std::optional<int> threads;
    std::vector<hardware> machines;
    std::vector<placed_node> nodes;
    table<cpu_set, std::string> cpu_sets;
    table<rank_context, rank_context> contexts;
    std::vector<placed_rank> ranks;

    entry add(const cpu_set& cpus) { return cpu_sets.add(cpus.list(), cpus); }
    entry add(const rank_context& context) { return contexts.add(context, context); }

    const placed_rank& rank(int number) const { return ranks[static_cast<std::size_t>(number)]; }
    const placed_node& node(entry index) const { return nodes[static_cast<std::size_t>(index)]; }
    // Null if no rank of the node could read it.
    const hardware* hardware_of(entry node_index) const {
        const entry index = node(node_index).hardware;
        return index != unknown ? &machines[static_cast<std::size_t>(index)] : nullptr;
    }
};

} // namespace hwsplit::opal
