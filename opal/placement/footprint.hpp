// A set of CPUs, with the instances that it touches.
#pragma once

#include "opal/topology/topology.hpp"

#include <map>
#include <string>

namespace hwsplit::opal {

// Rising positions in the topology's list of some resource's instances.
using positions = std::vector<std::size_t>;

// Cores, or CPUs where the topology has no cores.
resource core_type(const topology& layout);

positions touched(const topology& layout, resource type, const cpu_set& cpus);

struct footprint {
    cpu_set cpus;
    positions pus;
    positions cores;
    positions numa_nodes;
    positions packages;
};

// The steps that a program can feel. Caches within a NUMA node make too little difference.
enum class remoteness { same_numa_node, same_package, other_package };

remoteness remoteness_of(const footprint& one, const footprint& other);

// Works out each footprint on a topology once, so that equal ones have one address.
class footprint_table {
public:
    explicit footprint_table(const topology& layout) : layout_(layout) {}

    // Of those of the CPUs that the topology has.
    const footprint& of(const cpu_set& cpus);

private:
    const topology& layout_;
    std::map<std::string, footprint> known_;
};

} // namespace hwsplit::opal
