#include "opal/binding/node.hpp"

#include "opal/launcher/launcher.hpp"
#include "opal/system/descriptor.hpp"
#include "opal/system/environment.hpp"
#include "opal/system/once.hpp"
#include "opal/text/text.hpp"

#include <fcntl.h>
#include <sys/utsname.h>

#include <cerrno>
#include <system_error>

namespace hwsplit::opal {
namespace {

// Empty if there is no such file. A passing shortage throws, so that it is not remembered.
std::string short_file(const char* path) {
    const descriptor file(open(path, O_RDONLY | O_CLOEXEC));
    if (!file && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
        throw std::system_error(errno, std::generic_category());
    std::array<char, 64> text{};
    const ssize_t length = file ? read(file.get(), text.data(), text.size()) : 0;
    return {text.data(), length > 0 ? static_cast<std::size_t>(length) : 0};
}

std::string_view read_once(once<std::string>& text, const char* path) try {
    return text.get([&] { return short_file(path); });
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
    const std::string_view given = this_launcher().node_name();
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
