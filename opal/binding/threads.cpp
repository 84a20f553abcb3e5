#include "opal/binding/threads.hpp"

#include "opal/system/descriptor.hpp"
#include "opal/topology/topology.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <mutex>
#include <optional>
#include <string>

namespace hwsplit::opal {
namespace {

// The kernel gives a thread's CPU clock only to its own process, so unlike sched_getaffinity this
// fails if the id has passed to another. With a null signal instead, a query of 256 threads takes
// half as long again.
bool is_ours(pid_t thread) {
    // As pthread_getcpuclockid forms it: the id, then "one thread" and "scheduler time".
    const auto clock = static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | 6);
    return clock_getres(clock, nullptr) == 0 || errno != EINVAL;
}

// Listing /proc/self/task each time would add three quarters to a query. The last listing still
// holds if the directory counts as many threads and each of them still exists.
class thread_list {
public:
    std::vector<pid_t> current(pid_t process) {
        const std::lock_guard lock(mutex_);
        // A listing can skip threads while others end, so it is checked like an old one.
        constexpr int most_listings = 8;
        for (int listings = 0; listings < most_listings; ++listings) {
            const auto count = count_threads(process);
            if (!count)
                return only_the_caller(process);
            if (*count == threads_.size() + 1 && std::ranges::all_of(threads_, is_ours))
                break;
            list(process);
        }
        return threads_;
    }

private:
    static std::vector<pid_t> only_the_caller(pid_t process) {
        const pid_t caller = calling_thread();
        return caller == process ? std::vector<pid_t>() : std::vector<pid_t>{caller};
    }

    // The directory has a link for each thread, and two more.
    std::optional<std::size_t> count_threads(pid_t process) {
        struct stat status{};
        const bool still_ours = directory_ && fstat(directory_.get(), &status) == 0 &&
                                status.st_dev == device_ && status.st_ino == inode_;
        if (!still_ours || process != process_) {
            // The program has closed the descriptor, whose number may now be its own; or forked.
            if (!still_ours)
                directory_.release();
            if (!open_directory(process, status))
                return std::nullopt;
        }
        return status.st_nlink - 2;
    }

    bool open_directory(pid_t process, struct stat& status) {
        directory_ = descriptor();
        // A /proc from another PID namespace numbers the threads differently.
        const std::string own_entry = "/proc/self/task/" + std::to_string(process);
        if (access(own_entry.c_str(), F_OK) != 0)
            return false;
        directory_ = descriptor(open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        if (!directory_ || fstat(directory_.get(), &status) != 0)
            throw unreadable(std::string("cannot open /proc/self/task: ") + std::strerror(errno));
        device_ = status.st_dev;
        inode_ = status.st_ino;
        process_ = process;
        return true;
    }

    // Not readdir, which needs another descriptor or else owns this one.
    void list(pid_t process) {
        std::vector<pid_t> found;
        // Not on the stack, which may be a small thread's.
        std::vector<char> entries(4096);
        lseek(directory_.get(), 0, SEEK_SET);
        while (const long size =
                   syscall(SYS_getdents64, directory_.get(), entries.data(), entries.size())) {
            if (size < 0)
                throw unreadable(std::string("cannot list the threads: ") + std::strerror(errno));
            for (const char* next = entries.data(); next < entries.data() + size;) {
                const auto* entry = reinterpret_cast<const dirent64*>(next);
                const std::string_view name = entry->d_name;
                pid_t thread = process;
                std::from_chars(name.begin(), name.end(), thread);
                if (thread != process)
                    found.push_back(thread);
                next += entry->d_reclen;
            }
        }
        threads_ = std::move(found);
    }

    std::mutex mutex_;
    descriptor directory_;
    dev_t device_ = 0;
    ino_t inode_ = 0;
    pid_t process_ = 0;
    std::vector<pid_t> threads_;
};

// A thread's name, and what follows it in its stat file: see proc(5). Empty if it has gone.
std::pair<std::string, std::string> status_of(pid_t thread) {
    const std::string path = "/proc/self/task/" + std::to_string(thread) + "/stat";
    const descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 256> text{};
    if (!file || read(file.get(), text.data(), text.size() - 1) <= 0)
        return {};
    const std::string_view line = text.data();
    const std::size_t start = line.find('(') + 1;
    const std::size_t end = line.rfind(')');
    return {std::string(line.substr(start, end - start)), std::string(line.substr(end + 1))};
}

} // namespace

std::vector<pid_t> secondary_threads(pid_t process) {
    // Never destroyed, since exit handlers may still ask.
    static auto* const known = new thread_list;
    return known->current(process);
}

bool runs_program_code(pid_t thread) {
    // A running glibc thread has a robust futex list, which the kernel drops before it wakes the
    // joiner, and never gives its own workers. That spares nearly every thread the read of a file,
    // which takes twice as long as all the rest of a query.
    void* robust_list = nullptr;
    std::size_t size = 0;
    if (syscall(SYS_get_robust_list, thread, &robust_list, &size) == 0 && robust_list != nullptr)
        return true;
    // PF_EXITING, PF_IO_WORKER and PF_USER_WORKER, of the kernel's <linux/sched.h>.
    constexpr unsigned ending_or_worker = 0x4 | 0x10 | 0x4000;
    unsigned flags = 0;
    if (std::sscanf(status_of(thread).second.c_str(), " %*c %*d %*d %*d %*d %*d %u", &flags) != 1)
        return is_ours(thread);
    return (flags & ending_or_worker) == 0;
}

std::string thread_name(pid_t thread) {
    return status_of(thread).first;
}

pid_t calling_thread() {
    return static_cast<pid_t>(syscall(SYS_gettid));
}

} // namespace hwsplit::opal
