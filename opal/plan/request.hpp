// From what a user chose, and the node to plan for, to the planner's request.
#pragma once

#include "opal/device/visibility.hpp"
#include "opal/plan/plan.hpp"

namespace hwsplit::opal {

struct plan_choices {
    std::optional<int> threads;
    std::optional<int> gpus;
    std::optional<cpu_set> cpus;
};

// A node, and what a job there may use of it.
struct offered_node {
    std::string name;
    hardware parts;
    cpu_set cpus;
    device_list gpus;
};

// With the CPUs that the caller's cgroup allows, and all GPUs if they are wanted. Throws
// `unreadable`.
offered_node this_offered_node(bool with_gpus);
// From lstopo's XML. Throws `unreadable`.
offered_node described_node(const std::string& path);
// The first node of the hardware that most nodes have. Throws std::invalid_argument if none has
// any.
offered_node usual_node_of(placement job);

// The node's GPUs that this process's variables and cgroup leave it.
gpu_visibility own_gpu_visibility(const hardware& node);

// Throws std::invalid_argument if the chosen CPUs are not the node's.
plan_request request_of(const offered_node& node, const plan_choices& chosen, int ranks);

} // namespace hwsplit::opal
