// Places ranks whose threads can each have a core.
#pragma once

#include "opal/plan/cores.hpp"
#include "opal/plan/plan.hpp"

namespace hwsplit::opal {

// The CPUs of each rank, in the order of the hardware.
std::vector<cpu_set> place_on_own_cores(const hardware& node, const plan_request& request,
                                        const std::vector<usable_core>& cores, int threads);

} // namespace hwsplit::opal
