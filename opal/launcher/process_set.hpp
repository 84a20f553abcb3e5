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

} // namespace hwsplit::opal
