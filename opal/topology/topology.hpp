// A node's CPUs, divided into the instances of each resource.
#pragma once

#include "opal/system/bytes.hpp"
#include "opal/topology/cpu_set.hpp"
#include "opal/topology/resource.hpp"

#include <array>
#include <cstdint>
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
    // The kernel's number, or -1; and the size of a cache, or of the memory in anything else.
    int os_index = -1;
    std::uint64_t bytes = 0;
};

struct instance {
    resource type;
    cpu_set cpus;
    // The lowest of the complete CPUs, which is the same in every copy of the topology.
    int id;
    int size;
    int complete_size;
    // Whether it lies inside, around or apart from every other instance.
    bool nests;
    // These three are the part's.
    int efficiency;
    int os_index;
    std::uint64_t bytes;
};

class topology {
public:
    // Throws `unreadable` unless there is a machine part, with CPUs below the limit.
    explicit topology(std::vector<part> parts);

    // For another process of this release on the node.
    void write(byte_writer& output) const;
    explicit topology(byte_reader& input);

    const cpu_set& cpus() const { return instances(resource::machine).front().cpus; }

    // Disjoint, in order of id. Empty if the machine lacks the type.
    std::span<const instance> instances(resource type) const { return instances_[index_of(type)]; }

    // The instance that holds a CPU, or all of a binding, or else null.
    const instance* holding(resource type, int cpu) const;
    const instance* enclosing(resource type, const cpu_set& binding) const;

private:
    void index(resource type);
    void mark_partial_overlaps();

    std::array<std::vector<instance>, node_resource_count> instances_;
    // For each type and CPU, the position of the instance that holds it, or -1.
    std::array<std::vector<int>, node_resource_count> positions_;
};

} // namespace hwsplit::opal
