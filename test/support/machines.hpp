// Made-up machines, as hwloc XML, and a process that pretends to run on one.
#pragma once

#include "test/support/model.hpp"

#include <sys/types.h>

#include <memory>

namespace test {

struct release_topology {
    void operator()(hwloc_topology_t handle) const { hwloc_topology_destroy(handle); }
};
using hwloc_handle = std::unique_ptr<hwloc_topology, release_topology>;

// With forbidden CPUs and PCI devices.
hwloc_handle load_synthetic(const std::string& description);
hwloc_handle load_xml(const std::string& xml);
std::string xml_of(const hwloc_handle& topology);
std::string read_file(const std::string& path);

// Any shape, with interleaved numbers, missing memory, and missing or forbidden CPUs.
std::string random_machine(std::mt19937& random);

// Hangs a PCI device below the `index`th object of a type, such as "L3Cache". `kind` is the class,
// vendor and model, by default an NVIDIA A100's.
std::string with_device(std::string xml, const std::string& type, int index,
                        const std::string& address, const std::string& kind = "0302 [10de:20b0]");

// 2 packages of 2 NUMA nodes, each with an L3 cache, 2 cores of 2 CPUs, and a GPU. NUMA node n has
// CPUs 4n to 4n+3 and the GPU 0000:(4-n)1:00.0, so that addresses run against the CPUs. The
// kernel calls it node 8n.
std::string usual_machine();

// The files of recorded machines in the directory HWSPLIT_TEST_MACHINES, if that is set.
std::vector<std::string> recorded_machines();

// Takes effect at the process's first call that needs a topology.
void pretend_machine(const std::string& xml);

// What sched_getaffinity says of one thread, or with 0, of all the rest. An empty set is refused.
void pretend_binding(const cpus& mask, pid_t thread = 0);
void pretend_binding(const std::string& list, pid_t thread = 0);

} // namespace test
