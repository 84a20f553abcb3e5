// Something that is wrong with a placement, or worth knowing. hwsplit(1) states the rules.
#pragma once

#include "opal/plan/plan.hpp"

#include <set>

namespace hwsplit::opal {

enum class finding_code {
    unreadable,
    unbound,
    oversubscribed,
    shared_core,
    straddles_numa,
    unbalanced,
    gpu_far,
    memory_far,
    gpu_idle,
    nic_far,
    mixed_cores,
    odd_node
};

inline constexpr std::array<const char*, 12> finding_code_names{
    "unreadable", "unbound",    "oversubscribed", "shared-core", "straddles-numa", "unbalanced",
    "gpu-far",    "memory-far", "gpu-idle",       "nic-far",     "mixed-cores",    "odd-node"};

inline const char* name_of(finding_code code) {
    return finding_code_names[static_cast<std::size_t>(code)];
}

// Findings on different nodes are one if these are equal.
struct finding_identity {
    finding_code code;
    // Which of its rule's cases it is, in a word or two.
    std::string_view cause;
    bool warning;

    bool operator==(const finding_identity&) const = default;
};

struct finding {
    finding_identity identity;
    std::vector<int> ranks;
    // With the numbers of its first rank on the most common kind of node.
    std::string message;
    std::string remedy;
    // It would be a warning, but the user allows it.
    bool allowed = false;
    // If the remedy is a plan: the node that it is for, and what the planner was asked.
    entry planned_node = unknown;
    plan_request request = {};

    bool is_warning() const { return identity.warning && !allowed; }
};

// The codes in a list such as "unbound,gpu-far", and those in HWSPLIT_ALLOW. Throws
// std::invalid_argument for an unknown one.
std::set<std::string> allowed_codes(std::string_view list = "");

} // namespace hwsplit::opal
