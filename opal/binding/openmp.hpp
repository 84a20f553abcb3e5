// GNU OpenMP binds the main thread before main, and the others only at the first parallel region.
#pragma once

#include "opal/topology/cpu_set.hpp"

namespace hwsplit::opal {

// Widens the main thread's CPUs to all of libgomp's places, if they are the first of those and more
// threads may follow.
void add_openmp_places(cpu_set& main_thread);

} // namespace hwsplit::opal
