// A build without PMIx learns nothing from the launcher.
#include "opal/launcher/launcher.hpp"

namespace hwsplit::opal {

std::optional<topology> launcher_topology() {
    return std::nullopt;
}

std::vector<std::string> launcher_process_sets() {
    return {};
}

} // namespace hwsplit::opal
