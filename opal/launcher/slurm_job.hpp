// What Slurm gave a job on this node.
#pragma once

#include "opal/topology/cpu_set.hpp"

#include <optional>
#include <string_view>

namespace hwsplit::opal {

struct repeated_count {
    int count;
    int nodes;
};

// "2(x3)" or "2", with both numbers from 1.
std::optional<repeated_count> parse_repeated_count(std::string_view item);

// One node's count in a list such as "2(x3),1".
std::optional<int> slurm_count_for_node(std::string_view list, int node);

// The CPUs of the job's cgroup, less those of its other running steps. None unless task/cgroup
// confines this process. Reads /proc and /sys below `root`.
std::optional<cpu_set> slurm_job_cpus(const std::string& root = "");

} // namespace hwsplit::opal
