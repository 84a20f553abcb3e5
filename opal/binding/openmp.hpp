// An OpenMP runtime binds the main thread early, and the others only at the first parallel region.
#pragma once

#include "opal/topology/cpu_set.hpp"

namespace hwsplit::opal {

// Widens the main thread's CPUs to all of OpenMP's places, if they are the place that the runtime
// gave it and more threads may follow. Moves none of the program's threads.
void add_openmp_places(cpu_set& main_thread);

} // namespace hwsplit::opal
