// How to launch a node's ranks so that nothing is wrong with their placement.
#pragma once

#include "opal/diagnosis/node_state.hpp"

namespace hwsplit::opal {

// A sentence that ends in the launcher's options, or that says the same in words.
std::string remedy_for(const node_state& node, const launcher* started_by);

} // namespace hwsplit::opal
