// Places ranks whose threads outnumber the cores, but not the CPUs.
#pragma once

#include "opal/plan/cores.hpp"
#include "opal/plan/plan.hpp"

namespace hwsplit::opal {

// The CPUs of each rank, in the order of the hardware. Every core runs a thread.
std::vector<cpu_set> place_on_shared_cores(const hardware& node, const plan_request& request,
                                           const std::vector<usable_core>& cores, int threads);

} // namespace hwsplit::opal
