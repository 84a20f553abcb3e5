// What is wrong with one node's placement. hwsplit(1) states the rules.
#pragma once

#include "opal/diagnosis/node_state.hpp"

namespace hwsplit::opal {

struct node_finding {
    const char* code;
    bool warning;
    seats concerned;
    // Why it matters. Names no rank or node, so that like findings merge.
    const char* message;
};

std::vector<node_finding> examine(const node_state& node);

} // namespace hwsplit::opal
