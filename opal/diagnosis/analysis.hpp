// A placement, with its like nodes folded and judged.
#pragma once

#include "opal/diagnosis/node_state.hpp"

namespace hwsplit::opal {

// Nodes with like hardware and the same placement.
struct node_kind {
    std::vector<entry> nodes;
    // Of the first node. None if its hardware is unknown.
    std::optional<node_state> state;
};

struct finding {
    std::string code;
    bool warning;
    std::vector<int> ranks;
    std::string message;
    std::string remedy;
};

// What a guided split would give.
struct split_summary {
    resource type;
    // For each size, the number of groups.
    std::map<std::size_t, std::size_t> sizes;
    std::vector<int> left_out;

    std::size_t groups() const;
};

class analysis {
public:
    explicit analysis(const placement& placed);

    const placement& job() const { return job_; }
    // The most common first.
    const std::vector<node_kind>& kinds() const { return kinds_; }
    // Warnings first.
    const std::vector<finding>& findings() const { return findings_; }
    std::size_t warnings() const;

    // A node's ranks, in the order of the occupants of its kind's state.
    const std::vector<int>& ranks_on(entry node) const {
        return ranks_on_[static_cast<std::size_t>(node)];
    }
    std::vector<int> ranks_at(entry node, const seats& chosen) const;
    int threads_of(int rank) const { return occupancy_of(rank).first; }

    // For each resource that some node has.
    std::vector<split_summary> splits() const;
    // The members of each group, by lowest rank.
    std::vector<std::vector<int>> groups_by(resource type) const;

    // The addresses of the GPUs that are nearest to a rank.
    std::vector<std::string> nearest_gpus(int rank) const;

private:
    // The number of threads, and whether OpenMP pins them.
    using occupancy = std::pair<int, bool>;
    occupancy occupancy_of(int rank) const {
        return occupancies_[static_cast<std::size_t>(job_.rank(rank).context)];
    }

    cpu_set job_cpus_of(entry node) const;
    void fold_nodes();
    void judge();
    void note_odd_nodes();
    // The groups of a kind of node; the last is of the ranks that get none.
    std::vector<seats> groups_on(const node_kind& kind, resource type) const;

    const placement& job_;
    std::vector<occupancy> occupancies_;
    std::vector<std::vector<int>> ranks_on_;
    std::vector<int> hardware_class_;
    std::vector<node_kind> kinds_;
    std::vector<finding> findings_;
};

} // namespace hwsplit::opal
