#pragma once

#include "opal/plan/plan.hpp"

namespace hwsplit::opal {

// The job of one node that follows a plan, to judge or to draw. `memory` is in bytes, if known.
placement placement_of(const hardware& node, const plan_request& request, const plan& planned,
                       const std::string& node_name, std::uint64_t memory = 0);

} // namespace hwsplit::opal
