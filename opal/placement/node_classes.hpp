// A job's nodes, folded into classes that are alike in hardware and in placement.
#pragma once

#include "opal/placement/rank_profile.hpp"

namespace hwsplit::opal {

// Hardware is alike if the CPU trees and the devices' models and localities agree, and the memory
// is within 2% of the median.
struct node_class {
    std::vector<entry> nodes;
    // Equal for classes with like hardware.
    int hardware_class;
    // The rest is of the first node. These two are null if its hardware is unknown.
    machine_index* index;
    const footprint* job_cpus;
    // By local rank.
    std::vector<const rank_profile*> ranks;

    // Then the job has all of its GPUs too. A site may keep some cores for the system.
    bool has_whole_node() const;
};

class folded_job {
public:
    explicit folded_job(const placement& job);
    folded_job(const folded_job&) = delete;
    folded_job& operator=(const folded_job&) = delete;

    const placement& job() const { return job_; }
    // The most common first.
    const std::vector<node_class>& classes() const { return classes_; }
    // Rising, so that a position is a local rank.
    const std::vector<int>& ranks_on(entry node) const {
        return ranks_on_[static_cast<std::size_t>(node)];
    }
    const rank_profile& profile_of(int rank) const {
        return *profile_of_[static_cast<std::size_t>(rank)];
    }
    const node_class& class_of(entry node) const {
        return classes_[class_of_[static_cast<std::size_t>(node)]];
    }
    // Those that have ranks.
    std::size_t node_count() const { return node_count_; }

private:
    node_class describe_node(entry node, int hardware_class);
    bool gpus_may_be_renumbered(const node_class& node, bool several_cgroups) const;

    const placement& job_;
    profile_table profiles_;
    std::vector<std::vector<int>> ranks_on_;
    std::vector<const rank_profile*> profile_of_;
    std::vector<node_class> classes_;
    std::vector<std::size_t> class_of_;
    std::size_t node_count_ = 0;
};

} // namespace hwsplit::opal
