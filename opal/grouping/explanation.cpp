#include "opal/grouping/explanation.hpp"

#include "opal/binding/threads.hpp"
#include "opal/launcher/launcher.hpp"
#include "opal/text/text.hpp"

#include <unistd.h>

#include <algorithm>

namespace hwsplit::opal {
namespace {

constexpr std::array<const char*, node_resource_count> plurals{
    "machines",  "packages",  "NUMA nodes",       "dies",
    "cores",     "L5 caches", "L4 caches",        "L3 caches",
    "L2 caches", "L1 caches", "hardware threads", "kinds of core"};

std::string without_binding(const observation& seen) {
    return "cannot read its binding: " + seen.problem;
}

std::string cpus_in_words(const cpu_set& cpus) {
    return (cpus.size() == 1 ? "CPU " : "CPUs ") + cpus.list();
}

// What takes the binding past `inner`, which holds the main thread, and the cure.
std::string what_widens(const observation& seen, const cpu_set& inner) {
    const std::string cure = ", or pass hwsplit_scope=thread";
    for (const auto& [thread, cpus] : secondary_thread_bindings(*seen.layout))
        if (!inner.contains(cpus) && seen.binding->contains(cpus))
            return "its thread " + std::to_string(thread) + " " + in_quotes(thread_name(thread)) +
                   " is on " + cpus_in_words(cpus) + "; bind that beside the main thread" + cure;
    return "OpenMP's places count; give it places beside the main thread" + cure;
}

} // namespace

std::string why_outside(const observation& seen, resource type) {
    if (is_network(type))
        return "does not know its " + std::string(uri_of(type)) +
               "; name it in HWSPLIT_LOCATION, as " + folded(name_of(type)) + "=NAME";
    if (!seen.binding)
        return without_binding(seen);
    const std::string plural = plurals[index_of(type)];
    const auto all = seen.layout->instances(type);
    if (all.empty())
        return "runs on a machine without " + std::string(uri_of(type)) +
               "; MPI_Get_hw_resource_info lists what it has";
    const std::string bound = "is bound to " + cpus_in_words(*seen.binding);
    const auto touched = std::ranges::count_if(
        all, [&](const instance& each) { return each.cpus.intersects(*seen.binding); });
    if (touched < 2)
        return bound + ", not all within the machine's " + plural +
               "; bind it to other CPUs, or split by another resource";
    const std::string spans = bound + ", which span " + std::to_string(touched) + " " + plural;
    if (seen.extent == scope::process)
        if (const instance* own =
                seen.layout->enclosing(type, thread_binding(*seen.layout, getpid())))
            return spans + ", since " + what_widens(seen, own->cpus);
    return spans + "; try " + this_launcher().binding_advice(type);
}

std::string why_no_smaller_group(const observation& seen) {
    if (!seen.binding)
        return without_binding(seen);
    const std::string alike = "is bound to " + cpus_in_words(*seen.binding) +
                              ", and no resource around that sets it apart from the other ranks";
    if (seen.binding->size() == 1)
        return alike + "; the walk down the machine ends here";
    if (seen.extent == scope::process)
        if (const cpu_set own = thread_binding(*seen.layout, getpid()); own != *seen.binding)
            return alike + "; " + what_widens(seen, own);
    return alike + "; to go further, try " + this_launcher().binding_advice(resource::core);
}

} // namespace hwsplit::opal
