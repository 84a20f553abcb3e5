#pragma once

#include "opal/placement/placement.hpp"

namespace hwsplit::tool {

// The snapshot in a file. Errors name the file.
opal::placement replay(const std::string& path);

} // namespace hwsplit::tool
