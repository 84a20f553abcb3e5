// Asks hwloc for a topology, and for no more of it than is needed.
#pragma once

#include "opal/topology/topology.hpp"

#include <hwloc.h>

#include <memory>
#include <string>

namespace hwsplit::opal {

enum class contents { cpus, cpus_and_pci };

// An hwloc topology that includes the CPUs that the caller's cgroup forbids. Loading one changes no
// thread's binding. Failures throw `unreadable`.
class hwloc_view {
public:
    // What HWLOC_SYNTHETIC or HWLOC_XMLFILE describes, else this node.
    static hwloc_view discover(contents wanted);
    static hwloc_view from_xml_file(const std::string& path, contents wanted);
    static hwloc_view from_synthetic(const std::string& description, unsigned long flags = 0);

    hwloc_topology_t get() const { return handle_.get(); }

private:
    explicit hwloc_view(contents wanted, unsigned long flags = 0);
    void load(bool source_accepted, const std::string& source);

    struct release {
        void operator()(hwloc_topology_t handle) const { hwloc_topology_destroy(handle); }
    };
    std::unique_ptr<hwloc_topology, release> handle_;
};

// Whether the environment tells hwloc to describe some machine in place of probing this one.
bool topology_is_described();

topology topology_of(hwloc_topology_t source);

} // namespace hwsplit::opal
