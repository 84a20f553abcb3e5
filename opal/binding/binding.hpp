// Where this process may run, at this moment.
#pragma once

#include "opal/binding/machine.hpp"

#include <string>

namespace hwsplit::opal {

enum class scope { process, thread };

// Not empty, and within the machine's CPUs. Throws `unreadable`.
cpu_set read_binding(const machine& host, scope extent);

// As much as can be read of the topology and the binding.
struct observation {
    const topology* layout = nullptr;
    std::optional<cpu_set> binding;
    // Why there is no binding.
    std::string problem;

    // Null if the process straddles the type, or if its binding is unknown.
    const instance* enclosing(resource type) const {
        return binding ? layout->enclosing(type, *binding) : nullptr;
    }
};

observation observe(scope extent = scope::process);

} // namespace hwsplit::opal
