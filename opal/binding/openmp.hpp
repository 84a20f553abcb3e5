// GNU OpenMP binds the main thread before main, and the others only at the first parallel region.
#pragma once

#include "opal/topology/cpu_set.hpp"

namespace hwsplit::opal {

// Adds all of libgomp's places to `binding` if the main thread sits on the first of them and more
// threads may follow.
void add_openmp_places(const cpu_set& main_thread, cpu_set& binding);

} // namespace hwsplit::opal
