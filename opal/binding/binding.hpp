// Where this process may run, at this moment.
#pragma once

#include "opal/binding/machine.hpp"

#include <sys/types.h>

#include <string>

namespace hwsplit::opal {

enum class scope { process, thread };

// Not empty, and within the machine's CPUs. Throws `unreadable`.
cpu_set read_binding(const machine& host, scope extent);

// One thread's own CPUs; none if it has ended. Throws `unreadable`, as does the next.
cpu_set thread_binding(const topology& layout, pid_t thread);
// Those of each thread but the main one that runs the program's code.
std::vector<std::pair<pid_t, cpu_set>> secondary_thread_bindings(const topology& layout);

// As much as can be read of the topology and the binding.
struct observation {
    const topology* layout = nullptr;
    std::optional<cpu_set> binding;
    // Why there is no binding.
    std::string problem;
    scope extent = scope::process;

    // Null if the process straddles the type, or if its binding is unknown.
    const instance* enclosing(resource type) const {
        return binding ? layout->enclosing(type, *binding) : nullptr;
    }
};

observation observe(scope extent = scope::process);

} // namespace hwsplit::opal
