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

// A thread's mask as the kernel writes it. Most threads have the main one's, and comparing these
// saves an allocation for each.
class raw_mask {
public:
    explicit raw_mask(const topology& layout)
        : words_(static_cast<std::size_t>(std::max(layout.cpus().last(), CPU_SETSIZE - 1)) /
                     word_bits +
                 1) {}

    // False if the thread has ended.
    bool read(pid_t thread) {
        while (sched_getaffinity(thread, words_.size() * sizeof(unsigned long),
                                 reinterpret_cast<cpu_set_t*>(words_.data())) != 0) {
            if (errno == ESRCH)
                return false;
            // The kernel wants room for every CPU that could ever be plugged in.
            if (errno != EINVAL || words_.size() * word_bits > cpu_limit)
                throw unreadable(std::string("sched_getaffinity failed: ") + std::strerror(errno));
            words_.resize(2 * words_.size());
        }
        return true;
    }

    cpu_set cpus() const { return cpu_set::from_mask(words_); }
    bool operator==(const raw_mask&) const = default;

private:
    static constexpr std::size_t word_bits = sizeof(unsigned long) * CHAR_BIT;
    std::vector<unsigned long> words_;
};

// Joins the masks of threads, leaving out those that are not confined.
class joined_masks {
public:
    explicit joined_masks(cpu_set main_thread) : joined_(std::move(main_thread)) {}

    void add(pid_t thread, cpu_set mask) {
        if (joined_.contains(mask) || mask == widest_ || !runs_program_code(thread))
            return;
        if (mask.size() > widest_.size())
            std::swap(mask, widest_);
        joined_ |= mask;
    }

    const cpu_set& finish(const machine& host) {
        const bool unconfined =
            widest_.contains(joined_) &&
            (widest_.contains(host.layout.cpus()) || widest_.contains(host.allowed()));
        return unconfined ? joined_ : joined_ |= widest_;
    }

private:
    cpu_set joined_;
    // Every mask lies within the allowed CPUs, so only the widest can be all of them. It is held
    // back, and the cgroup is read only if the answer depends on it.
    cpu_set widest_;
};

void add_confined_threads(const machine& host, pid_t process, const raw_mask& main_mask,
                          cpu_set& binding) {
    std::optional<joined_masks> others;
    raw_mask mask = main_mask;
    for (const pid_t thread : secondary_threads(process)) {
        if (!mask.read(thread) || mask == main_mask)
            continue;
        if (!others)
            others.emplace(main_mask.cpus());
        others->add(thread, mask.cpus());
    }
    if (others)
        binding |= others->finish(host);
}

} // namespace

cpu_set read_binding(const machine& host, scope extent) {
    if (!host.is_this_system)
        throw unreadable("hwloc was given another system's topology; HWLOC_THISSYSTEM=1 lays the "
                         "binding over it");
    const pid_t leader = extent == scope::process ? getpid() : 0;
    raw_mask mask(host.layout);
    if (!mask.read(leader))
        throw unreadable("sched_getaffinity does not know this process");
    cpu_set binding = mask.cpus();
    if (extent == scope::process) {
        add_openmp_places(binding);
        add_confined_threads(host, leader, mask, binding);
    }
    if (binding.empty() || !host.layout.cpus().contains(binding))
        throw unreadable("the process is bound to CPUs " + binding.list() +
                         ", but the topology has CPUs " + host.layout.cpus().list());
    return binding;
}

cpu_set thread_binding(const topology& layout, pid_t thread) {
    raw_mask mask(layout);
    return mask.read(thread) ? mask.cpus() : cpu_set();
}

std::vector<std::pair<pid_t, cpu_set>> secondary_thread_bindings(const topology& layout) {
    std::vector<std::pair<pid_t, cpu_set>> bindings;
    for (const pid_t thread : secondary_threads(getpid()))
        if (cpu_set cpus = thread_binding(layout, thread);
            !cpus.empty() && runs_program_code(thread))
            bindings.emplace_back(thread, std::move(cpus));
    return bindings;
}

observation observe(scope extent) {
    observation seen;
    seen.extent = extent;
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
