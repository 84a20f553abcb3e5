#include "opal/system/node_id.hpp"

#include "opal/system/descriptor.hpp"
#include "opal/text/text.hpp"

#include <fcntl.h>

#include <array>
#include <atomic>

namespace hwsplit::opal {
namespace {

std::uint64_t read_boot_digest() {
    const descriptor file(open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC));
    std::array<char, 64> text{};
    const ssize_t length = file ? read(file.get(), text.data(), text.size()) : 0;
    return length > 0 ? digest({text.data(), static_cast<std::size_t>(length)}) : 0;
}

} // namespace

node_id this_node(std::string_view processor_name) noexcept {
    static std::atomic<std::uint64_t> known_boot;
    std::uint64_t boot = known_boot.load();
    if (boot == 0 && (boot = read_boot_digest()) != 0)
        known_boot.store(boot);
    return {digest(processor_name), boot};
}

} // namespace hwsplit::opal
