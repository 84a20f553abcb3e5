// A build without PMIx has no client to ask.
#include "opal/launcher/pmix.hpp"

namespace hwsplit::opal {

hwloc_topology_t pmix_topology() {
    return nullptr;
}

std::vector<std::string> launcher_process_sets() {
    return {};
}

} // namespace hwsplit::opal
