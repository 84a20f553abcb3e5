#include "opal/grouping/explanation.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

struct wording {
    const char* plural;
    // A level that both Open MPI's and MPICH's launcher bind to, and that fits within the type.
    const char* bind_to;
};

constexpr std::array<wording, node_resource_count> wordings{{
    {"machines", "core"},
    {"packages", "socket"},
    {"NUMA nodes", "numa"},
    {"dies", "core"},
    {"cores", "core"},
    {"L5 caches", "core"},
    {"L4 caches", "core"},
    {"L3 caches", "l3cache"},
    {"L2 caches", "l2cache"},
    {"L1 caches", "l1cache"},
    {"hardware threads", "hwthread"},
    {"kinds of core", "core"},
}};

std::string without_binding(const observation& seen) {
    return "cannot read its binding: " + seen.problem;
}

std::string bound_to(const cpu_set& binding) {
    return (binding.size() == 1 ? "is bound to CPU " : "is bound to CPUs ") + binding.list();
}

} // namespace

std::string why_outside(const observation& seen, resource type) {
    if (!seen.binding)
        return without_binding(seen);
    const auto [plural, bind_to] = wordings[index_of(type)];
    const auto all = seen.layout->instances(type);
    if (all.empty())
        return "runs on a machine without " + std::string(uri_of(type)) +
               "; MPI_Get_hw_resource_info lists what it has";
    const auto touched = std::count_if(all.begin(), all.end(), [&](const instance& each) {
        return each.cpus.intersects(*seen.binding);
    });
    if (touched < 2)
        return bound_to(*seen.binding) + ", not all within the machine's " + plural +
               "; bind it to other CPUs, or split by another resource";
    return bound_to(*seen.binding) + ", which span " + std::to_string(touched) + " " + plural +
           "; try --bind-to " + bind_to;
}

std::string why_no_smaller_group(const observation& seen) {
    if (!seen.binding)
        return without_binding(seen);
    return bound_to(*seen.binding) + ", and no resource around that sets it apart from the other " +
           (seen.binding->size() == 1 ? "ranks; the walk down the machine ends here"
                                      : "ranks; a narrower binding, such as --bind-to core, may");
}

} // namespace hwsplit::opal
