#include "opal/system/file.hpp"

#include "opal/system/descriptor.hpp"
#include "opal/text/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

namespace hwsplit::opal {
namespace {

void require(bool succeeded, const char* action, const std::string& path) {
    if (const int cause = errno; !succeeded)
        throw std::system_error(cause, std::generic_category(), action + in_quotes(path));
}

bool write_all(const descriptor& file, std::string_view contents) {
    while (!contents.empty()) {
        const ssize_t written = write(file.get(), contents.data(), contents.size());
        if (written < 0 && errno != EINTR)
            return false;
        contents.remove_prefix(written > 0 ? static_cast<std::size_t>(written) : 0);
    }
    return true;
}

mode_t mode_for_new_file() {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

} // namespace

std::string read_file(const std::string& path, std::size_t byte_limit) {
    const auto require_within_limit = [&](std::size_t size) {
        if (size > byte_limit)
            throw std::runtime_error("cannot read " + in_quotes(path) +
                                     ": it is larger than the limit of " +
                                     std::to_string(byte_limit >> 20) + " MiB");
    };
    const descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status {};
    require(file && fstat(file.get(), &status) == 0, "cannot read ", path);
    require_within_limit(static_cast<std::size_t>(status.st_size));

    // A pipe has no size to go by.
    std::string contents;
    std::array<char, 1 << 16> block;
    while (const ssize_t size = read(file.get(), block.data(), block.size())) {
        require(size > 0 || errno == EINTR, "cannot read ", path);
        contents.append(block.data(), size > 0 ? static_cast<std::size_t>(size) : 0);
        require_within_limit(contents.size());
    }
    return contents;
}

void replace_file(const std::string& path, std::string_view contents) {
    constexpr const char* action = "cannot write ";
    struct stat status {};
    const bool exists = stat(path.c_str(), &status) == 0;
    // Renaming would replace a device or a pipe, and not write to it.
    if (exists && !S_ISREG(status.st_mode)) {
        const descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
        require(file && write_all(file, contents), action, path);
        return;
    }
    require(!exists || access(path.c_str(), W_OK) == 0, action, path);

    const std::string target = exists ? std::filesystem::canonical(path).string() : path;
    std::string temporary = target + ".XXXXXX";
    const descriptor file(mkostemp(temporary.data(), O_CLOEXEC));
    require(static_cast<bool>(file), action, path);
    if (fchmod(file.get(), exists ? status.st_mode & 0777 : mode_for_new_file()) != 0 ||
        !write_all(file, contents) || fsync(file.get()) != 0 ||
        rename(temporary.c_str(), target.c_str()) != 0) {
        const int cause = errno;
        unlink(temporary.c_str());
        errno = cause;
        require(false, action, path);
    }
}

} // namespace hwsplit::opal
