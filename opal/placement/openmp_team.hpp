// Where OpenMP will put a rank's threads, from its variables alone.
#pragma once

#include "opal/device/visibility.hpp"
#include "opal/topology/topology.hpp"

namespace hwsplit::opal {

inline constexpr int thread_limit = 1 << 16;

// Threads that may each run on any of the same CPUs.
struct thread_group {
    cpu_set cpus;
    int count;
};

struct openmp_team {
    std::vector<thread_group> threads;
    // The settings that pin them, as "OMP_PLACES=cores". Empty if they float in the binding.
    std::string pinned_by;
    // The settings list CPUs by number, and so can differ from rank to rank on purpose.
    bool names_cpus = false;
};

// Where the standard leaves a choice, LLVM and Intel spread threads over cores, and GCC packs them
// on CPUs. A variable that only one of them reads shows which is meant.
enum class openmp_runtime { llvm, gcc };

bool bears_on_threads(std::string_view variable);

// The count for the outermost parallel region, if the variables give a valid one.
std::optional<int> openmp_thread_count(const variable_map& variables);

// An invalid value is ignored, as the runtimes do. `binding` is not empty, and lies in `allowed`.
openmp_team predict_team(const topology& layout, const cpu_set& binding, const cpu_set& allowed,
                         const variable_map& variables, int count,
                         openmp_runtime runtime = openmp_runtime::llvm);

} // namespace hwsplit::opal
