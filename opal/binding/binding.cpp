#include "opal/binding/binding.hpp"

#include "opal/binding/openmp.hpp"
#include "opal/binding/threads.hpp"

#include <sched.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstring>

namespace hwsplit::opal {
namespace {

class mask_reader {
public:
    explicit mask_reader(const topology& layout)
        : words_(static_cast<std::size_t>(std::max(layout.cpus().last(), CPU_SETSIZE - 1)) /
                     word_bits +
                 1) {}

    // False if the thread has ended.
    bool read(pid_t thread, cpu_set& mask) {
        while (sched_getaffinity(thread, words_.size() * sizeof(unsigned long),
                                 reinterpret_cast<cpu_set_t*>(words_.data())) != 0) {
            if (errno == ESRCH)
                return false;
            // The kernel wants room for every CPU that could ever be plugged in.
            if (errno != EINVAL || words_.size() * word_bits > cpu_limit)
                throw unreadable(std::string("sched_getaffinity failed: ") + std::strerror(errno));
            words_.resize(2 * words_.size());
        }
        mask.assign(words_);
        return true;
    }

    cpu_set read(pid_t thread) {
        cpu_set mask;
        if (!read(thread, mask))
            throw unreadable("sched_getaffinity does not know this process");
        return mask;
    }

private:
    static constexpr std::size_t word_bits = sizeof(unsigned long) * CHAR_BIT;
    std::vector<unsigned long> words_;
};

cpu_set process_binding(const machine& host, mask_reader& reader) {
    const pid_t process = getpid();
    const cpu_set main_thread = reader.read(process);
    cpu_set binding = main_thread;

    // Every mask lies within the allowed CPUs, so only the widest can be all of them. It is held
    // back, and the cgroup is read only if the answer depends on it.
    cpu_set widest;
    cpu_set mask;
    for (const pid_t thread : secondary_threads(process)) {
        if (!reader.read(thread, mask) || binding.contains(mask) || mask == widest ||
            has_ended(thread))
            continue;
        if (mask.size() > widest.size())
            std::swap(mask, widest);
        binding |= mask;
    }
    const bool unconfined = widest.contains(binding) && (widest.contains(host.layout.cpus()) ||
                                                         widest.contains(host.allowed()));
    if (!unconfined)
        binding |= widest;

    add_openmp_places(main_thread, binding);
    return binding;
}

} // namespace

cpu_set read_binding(const machine& host, scope extent) {
    if (!host.is_this_system)
        throw unreadable("hwloc was given another system's topology; HWLOC_THISSYSTEM=1 lays the "
                         "binding over it");
    mask_reader reader(host.layout);
    cpu_set binding = extent == scope::thread ? reader.read(0) : process_binding(host, reader);
    if (binding.empty() || !host.layout.cpus().contains(binding))
        throw unreadable("the process is bound to CPUs " + binding.list() +
                         ", but the topology has CPUs " + host.layout.cpus().list());
    return binding;
}

observation observe(scope extent) {
    observation seen;
    try {
        const machine& host = this_machine();
        seen.layout = &host.layout;
        seen.binding = read_binding(host, extent);
    } catch (const unreadable& failure) {
        seen.problem = failure.what();
    }
    return seen;
}

} // namespace hwsplit::opal
