// What Slurm gave a job on this node.
#pragma once

#include "opal/topology/cpu_set.hpp"

#include <optional>
#include <string_view>

namespace hwsplit::opal {

// One node's count in a list such as "2(x3),1".
std::optional<int> slurm_count_for_node(std::string_view list, int node);

// The CPUs of the job's cgroup, less those of its other running steps. None unless task/cgroup
// confines this process. Reads /proc and /sys below `root`.
std::optional<cpu_set> slurm_job_cpus(const std::string& root = "");

} // namespace hwsplit::opal
