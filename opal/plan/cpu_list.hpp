#pragma once

#include "opal/topology/cpu_set.hpp"

#include <string_view>

namespace hwsplit::opal {

// A list as users type it for taskset: "1-7, 9-15" or "0-14:2". Throws std::invalid_argument.
cpu_set parse_cpu_list(std::string_view text);

// Throws std::invalid_argument if the list has CPUs that the node lacks.
void require_cpus_on_node(const cpu_set& listed, const cpu_set& node);

} // namespace hwsplit::opal
