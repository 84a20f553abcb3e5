#include "opal/system/kernel_file.hpp"

#include "opal/system/descriptor.hpp"

#include <fcntl.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace hwsplit::opal {

std::string kernel_file(const std::string& path) {
    const descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string contents;
    // Small, since the stack may be.
    std::array<char, 512> block;
    ssize_t size = -1;
    while (file && (size = read(file.get(), block.data(), block.size())) > 0)
        contents.append(block.data(), static_cast<std::size_t>(size));
    if (size == 0)
        return contents;
    if (const int cause = errno; cause == EMFILE || cause == ENFILE || cause == ENOMEM)
        throw std::system_error(cause, std::generic_category(), "cannot read " + path);
    return {};
}

} // namespace hwsplit::opal
