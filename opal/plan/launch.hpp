// A plan as a launcher's options.
#pragma once

#include "opal/launcher/launcher.hpp"
#include "opal/plan/plan.hpp"

namespace hwsplit::opal {

// Masks grow with the square of a node's CPUs. Linux limits an argument to 128 KiB, and a reader
// has less patience.
inline constexpr std::size_t script_length_limit = 16000;
inline constexpr std::size_t reader_length_limit = 200;

// What the options depend on, beside the plan.
struct launch_conditions {
    // Those that the launcher and `hwsplit bind` find. The request may have fewer.
    cpu_set job_cpus;
    // Every node has this hardware, these CPUs and this many ranks.
    bool nodes_alike = true;
    // The launcher's recorded variables, if a job has run.
    std::map<std::string, std::string> variables;
    // Longer options give way to `hwsplit bind`.
    std::size_t length_limit = script_length_limit;
};

node_bindings bindings_of(const hardware& node, const plan_request& request, const plan& planned,
                          const launch_conditions& conditions);

// All that goes between the launcher's name and the program's. Where the launcher's own options
// cannot give the plan, they end in "hwsplit bind ... --".
std::string launch_options(const launcher& starter, const hardware& node,
                           const plan_request& request, const plan& planned,
                           const launch_conditions& conditions);

// For a plan that does not fit: "8 CPUs cannot hold 4 ranks of 4 threads".
std::string shortfall_of(const hardware& node, const plan_request& request, const plan& planned);

// "4 ranks of 2 threads and 1 GPU"
std::string counts_of(const plan& planned);

} // namespace hwsplit::opal
