// One node's ranks on its hardware, as the rules and the maps see them.
#pragma once

#include "opal/placement/placement.hpp"

#include <span>

namespace hwsplit::opal {

// Positions in a node's list of occupants.
using seats = std::vector<std::size_t>;

struct occupant {
    // The binding within the job's CPUs. Empty if it is unknown.
    cpu_set cpus;
    int threads = 1;
    // OpenMP will pin its threads, from the start of the binding.
    bool pinned = false;
};

struct node_state {
    node_state(const hardware& node_hardware, cpu_set allowed, std::vector<occupant> ranks);

    // Cores, or CPUs where the topology has no cores.
    resource core_type() const;
    // The instances of a type that have some of these CPUs, in order.
    std::vector<const instance*> touched(resource type, const cpu_set& cpus) const;
    int free_cores_in(const cpu_set& cpus) const;

    const hardware& machine;
    // The CPUs that any rank's cgroup allows.
    cpu_set job_cpus;
    std::vector<occupant> occupants;
    // The cores that have one of the job's CPUs.
    std::vector<const instance*> cores;
    // All CPUs of all bindings.
    cpu_set used;
};

// The ranks of which some set has fewer instances of `type` between them than threads.
seats crowded(const node_state& node, resource type, const seats& among);

} // namespace hwsplit::opal
