// A node's CPUs, divided into the instances of each resource.
#pragma once

#include "opal/topology/cpu_set.hpp"
#include "opal/topology/resource.hpp"

#include <array>
#include <span>
#include <stdexcept>
#include <vector>

namespace hwsplit::opal {

// The topology or the binding cannot be had. The text says why.
struct unreadable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// CPU numbers stay below this, so that one fits the 16 bits that ranks exchange.
inline constexpr int cpu_limit = 65535;

// A piece of hardware as hwloc reports it. Parts of one type may nest or coincide.
struct part {
    resource type;
    cpu_set cpus;
    // With the CPUs that this copy of the topology omits: offline, or cut off by a cgroup.
    cpu_set complete_cpus;
    // Of a kind of core: higher is faster. 0 if that is unknown.
    int efficiency = 0;
};

struct instance {
    resource type;
    cpu_set cpus;
    // The lowest of the complete CPUs, which is the same in every copy of the topology.
    int id;
    int complete_size;
    // Whether it lies inside, around or apart from every other instance.
    bool nests;
    int efficiency;
};

class topology {
public:
    // Throws `unreadable` unless there is a machine part, with CPUs below the limit.
    explicit topology(std::vector<part> parts);

    const cpu_set& cpus() const { return instances(resource::machine).front().cpus; }

    // Disjoint, in order of id. Empty if the machine lacks the type.
    std::span<const instance> instances(resource type) const { return instances_[index_of(type)]; }

    // The instance that holds a CPU, or all of a binding, or else null.
    const instance* holding(resource type, int cpu) const;
    const instance* enclosing(resource type, const cpu_set& binding) const;

    // The instances that nest and hold all of `binding`, from the machine inwards.
    std::vector<const instance*> path(const cpu_set& binding) const;

private:
    void index(resource type);
    void mark_partial_overlaps();

    std::array<std::vector<instance>, node_resource_count> instances_;
    // For each type and CPU, the position of the instance that holds it, or -1.
    std::array<std::vector<int>, node_resource_count> positions_;
};

// The type that names a step of a path: the first among those with the same CPUs.
resource name_in_path(std::span<const instance* const> path, std::size_t depth);

} // namespace hwsplit::opal
