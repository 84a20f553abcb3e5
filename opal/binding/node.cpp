#include "opal/binding/node.hpp"

#include "opal/launcher/launcher.hpp"
#include "opal/system/environment.hpp"
#include "opal/system/kernel_file.hpp"
#include "opal/system/once.hpp"
#include "opal/text/text.hpp"

#include <sys/utsname.h>

#include <system_error>

namespace hwsplit::opal {
namespace {

// A passing shortage is not remembered.
std::string_view read_once(once<std::string>& text, const char* path) try {
    return text.get([&] { return kernel_file(path); });
} catch (const std::system_error&) {
    return {};
}

std::string host_name() {
    utsname system{};
    uname(&system);
    return system.nodename;
}

} // namespace

std::string this_node_name() {
    // Each search of the environment adds about 4% to a split of 2 ranks.
    static const launcher& starter = this_launcher();
    const std::string_view given = starter.node_name();
    return given.empty() ? host_name() : std::string(given);
}

node_id this_node() {
    static once<std::string> boot_id;
    const std::string_view boot = read_once(boot_id, "/proc/sys/kernel/random/boot_id");
    return {digest(this_node_name()), boot.empty() ? 0 : digest(boot)};
}

network_location this_network_location() {
    static once<std::string> xname;
    const auto [address, pattern] = slurm_topology_address();
    const std::string node = address.empty() ? "" : this_node_name();
    const std::string host = address.empty() ? "" : host_name();
    return locate_in_network({address,
                              pattern,
                              {node, host},
                              read_once(xname, "/etc/cray/xname"),
                              environment("HWSPLIT_LOCATION")});
}

} // namespace hwsplit::opal
