// The machine that this process runs on, or that the environment describes in its place.
#pragma once

#include "opal/topology/topology.hpp"

#include <optional>

namespace hwsplit::opal {

struct machine {
    topology layout;
    // Whether the kernel's CPU numbers mean this topology's CPUs.
    bool is_this_system;
    // Set if the topology is some other machine's, on which the kernel's cgroups have no bearing.
    std::optional<cpu_set> described_allowed;

    // The CPUs that the process's cgroup allows at this moment.
    cpu_set allowed() const;
};

// Obtained at the first call. Throws `unreadable`, and then tries again at the next.
const machine& this_machine();

// Whether this_machine() would read the node's own topology from the kernel, which is slow, and
// which one rank of the node can do for all.
bool needs_discovery();

// Takes a whole copy of the node's own topology, unless there is a topology already.
void adopt_topology(topology layout);

} // namespace hwsplit::opal
