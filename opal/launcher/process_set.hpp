// The names of process sets.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hwsplit::opal {

// The set among `sets` that `name` means: the one spelt so, or the only one that differs in letter
// case.
std::optional<std::string> match_process_set(std::string_view name,
                                             std::span<const std::string> sets);

// Text that tells this job's mpi://WORLD from that of a job that it spawned or was spawned by.
std::string job_name();

} // namespace hwsplit::opal
