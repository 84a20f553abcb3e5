// The bindings that are wanted on a node, in the terms that launchers' options have.
#pragma once

#include "opal/topology/topology.hpp"

#include <map>
#include <string>

namespace hwsplit::opal {

// Each instance of `within` has `ranks` ranks. Counting its cores or CPUs (the `unit`) in hwloc's
// order, the nth rank has `width` of them from n * `stride` on.
struct even_blocks {
    resource within;
    int ranks;
    resource unit;
    int width;
    int stride;
};

struct node_bindings {
    // By local rank.
    std::vector<cpu_set> bindings;
    // Each of these gives exactly the bindings. The plainest is first.
    std::vector<even_blocks> regular;

    // What the job may use of the node.
    int cores = 0;
    int cpus = 0;
    // The launcher sees all of the node's CPUs.
    bool has_every_cpu = true;
    // The next job will get the same CPUs, as it would not on a node that jobs share.
    bool cpu_numbers_last = true;
    // Every node of the job is to have this many ranks.
    bool on_every_node = true;
    // Some binding has CPUs of several packages.
    bool spans_packages = false;
    bool shares_cores = false;
    bool chooses_gpus = false;
    // The launcher's recorded variables, if a job has run.
    std::map<std::string, std::string> variables;

    int ranks() const { return static_cast<int>(bindings.size()); }

    std::string joined(char separator, std::string (*text_of)(const cpu_set&)) const {
        std::string text;
        for (const cpu_set& binding : bindings)
            text += text_of(binding) + separator;
        text.pop_back();
        return text;
    }
};

} // namespace hwsplit::opal
