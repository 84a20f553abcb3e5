// This process's part of its node's plan. Each rank works it out alone, from what all of them see.
#pragma once

#include "opal/plan/request.hpp"

namespace hwsplit::opal {

struct own_share {
    cpu_set cpus;
    // For the GPUs and for OpenMP.
    std::vector<variable_change> variables;
    // Lines for the user, which only the node's first rank has.
    std::vector<std::string> notes;
};

// Throws, with the cause and its cure, if the plan cannot be applied.
own_share find_own_share(const plan_choices& chosen);

// Binds the calling thread and changes the environment. No library may call this.
void apply(const own_share& share);

} // namespace hwsplit::opal
