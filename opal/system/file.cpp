#include "opal/system/file.hpp"

#include "opal/system/descriptor.hpp"
#include "opal/text/text.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <optional>
#include <random>
#include <system_error>

namespace hwsplit::opal {
namespace {

namespace fs = std::filesystem;

constexpr const char* cannot_write = "cannot write ";

[[noreturn]] void fail(int cause, const char* action, const std::string& path) {
    throw std::system_error(cause, std::generic_category(), action + in_quotes(path));
}

void require(bool succeeded, const char* action, const std::string& path) {
    if (!succeeded)
        fail(errno, action, path);
}

std::optional<struct stat> status_of(const std::string& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

bool is_same(const struct stat& left, const struct stat& right) {
    return left.st_dev == right.st_dev && left.st_ino == right.st_ino;
}

// Unlike std::filesystem, follows a link to a file that does not exist yet.
fs::path without_links(const std::string& path) {
    constexpr int most_links = 40;
    std::error_code error;
    fs::path target = fs::absolute(path, error);
    for (int links = 0; links < most_links && fs::is_symlink(target, error); ++links)
        target = target.parent_path() / fs::read_symlink(target, error);
    const fs::path resolved = fs::weakly_canonical(target, error);
    return error ? target : resolved;
}

// The descriptor through which this process already writes to a file.
std::optional<int> writer_of(const struct stat& file) {
    const auto writes = [&](int number) {
        struct stat status{};
        return fstat(number, &status) == 0 && is_same(status, file) &&
               (fcntl(number, F_GETFL) & O_ACCMODE) != O_RDONLY;
    };
    for (const int number : {STDOUT_FILENO, STDERR_FILENO})
        if (writes(number))
            return number;
    std::error_code without_proc;
    for (const auto& entry : fs::directory_iterator("/proc/self/fd", without_proc))
        if (const int number = std::stoi(entry.path().filename()); writes(number))
            return number;
    return std::nullopt;
}

bool write_all(int file, std::string_view contents) {
    while (!contents.empty()) {
        const ssize_t written = write(file, contents.data(), contents.size());
        if (written >= 0) {
            contents.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {
            // An inherited pipe may be non-blocking.
            pollfd room{file, POLLOUT, 0};
            poll(&room, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

// Returns the cause of a failure, or 0.
int rename_over(const fs::path& target, const std::optional<struct stat>& old,
                std::string_view contents) {
    const fs::path temporary =
        target.parent_path() / (".hwsplit-" + std::to_string(std::random_device()()));
    const descriptor file(
        open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666));
    if (!file)
        return errno;
    if ((!old || (fchown(file.get(), old->st_uid, old->st_gid) == 0 &&
                  fchmod(file.get(), old->st_mode & 0777) == 0)) &&
        write_all(file.get(), contents) && fsync(file.get()) == 0 &&
        rename(temporary.c_str(), target.c_str()) == 0)
        return 0;
    const int cause = errno;
    unlink(temporary.c_str());
    return cause;
}

// Room is reserved first, so that a full disk or a limit stops this before it changes a byte.
void overwrite(const std::string& path, const struct stat& old, std::string_view contents) {
    rlimit largest{};
    if (getrlimit(RLIMIT_FSIZE, &largest) == 0 && contents.size() > largest.rlim_cur)
        fail(EFBIG, cannot_write, path);
    const descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    require(static_cast<bool>(file), cannot_write, path);
    const auto size = static_cast<off_t>(contents.size());
    if (size > old.st_size)
        if (const int cause = posix_fallocate(file.get(), old.st_size, size - old.st_size)) {
            require(ftruncate(file.get(), old.st_size) == 0, cannot_write, path);
            fail(cause, cannot_write, path);
        }
    require(write_all(file.get(), contents) && ftruncate(file.get(), size) == 0 &&
                fsync(file.get()) == 0,
            cannot_write, path);
}

// A mount point, a closed directory, or an owner or mode that a new file cannot be given.
bool forbids_only_renaming(int cause) {
    return cause == EBUSY || cause == EACCES || cause == EPERM || cause == EROFS ||
           cause == EINVAL || cause == EOPNOTSUPP;
}

} // namespace

std::string read_file(const std::string& path, std::size_t byte_limit) {
    const auto require_within_limit = [&](std::size_t size) {
        if (size > byte_limit)
            throw std::runtime_error("cannot read " + in_quotes(path) +
                                     ": it is larger than the limit of " +
                                     std::to_string(byte_limit >> 20) + " MiB");
    };
    // Standard input may be a socket, which cannot be opened by name.
    const descriptor file(path == "/dev/stdin" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                               : open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status{};
    require(file && fstat(file.get(), &status) == 0, "cannot read ", path);
    require_within_limit(static_cast<std::size_t>(status.st_size));

    // A pipe has no size to go by.
    std::string contents;
    contents.reserve(static_cast<std::size_t>(status.st_size));
    std::array<char, 1 << 16> block;
    while (const ssize_t size = read(file.get(), block.data(), block.size())) {
        require(size > 0 || errno == EINTR, "cannot read ", path);
        const std::size_t added = size > 0 ? static_cast<std::size_t>(size) : 0;
        require_within_limit(contents.size() + added);
        contents.append(block.data(), added);
    }
    return contents;
}

void replace_file(const std::string& path, std::string_view contents) {
    require_writable(path);
    const auto old = status_of(path);
    if (const auto writer = old ? writer_of(*old) : std::nullopt) {
        require(write_all(*writer, contents), cannot_write, path);
    } else if (old && !S_ISREG(old->st_mode)) {
        const descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
        require(file && write_all(file.get(), contents), cannot_write, path);
    } else if (old && old->st_nlink != 1) {
        // Renaming would leave the file's other names with the old contents.
        overwrite(path, *old, contents);
    } else if (const int cause = rename_over(without_links(path), old, contents)) {
        if (!old || !forbids_only_renaming(cause))
            fail(cause, cannot_write, path);
        overwrite(path, *old, contents);
    }
}

void require_writable(const std::string& path) {
    const auto old = status_of(path);
    require(old || errno == ENOENT, cannot_write, path);
    if (old && S_ISDIR(old->st_mode))
        fail(EISDIR, cannot_write, path);
    if (!old)
        require(access(without_links(path).parent_path().c_str(), W_OK | X_OK) == 0, cannot_write,
                path);
    else if (!writer_of(*old))
        require(access(path.c_str(), W_OK) == 0, cannot_write, path);
}

bool would_overwrite(const std::string& output, const std::string& other) {
    const auto written = status_of(output);
    const auto existing = status_of(other);
    if (!written || !existing)
        return !written && !existing && without_links(output) == without_links(other);
    return S_ISREG(written->st_mode) && is_same(*written, *existing) && !writer_of(*written);
}

} // namespace hwsplit::opal
