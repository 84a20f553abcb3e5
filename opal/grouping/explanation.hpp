// Words for a rank that is left without a group.
#pragma once

#include "opal/binding/binding.hpp"

#include <string>

namespace hwsplit::opal {

// Each continues "rank 3 ", and ends with what would help.

// The process is in no instance of `type`.
std::string why_outside(const observation& seen, resource type);

// An unguided split found no instance for the process.
std::string why_no_smaller_group(const observation& seen);

} // namespace hwsplit::opal
