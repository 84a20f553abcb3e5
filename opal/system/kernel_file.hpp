// The small files of /proc, /sys and /etc, whose absence is an answer too.
#pragma once

#include <string>

namespace hwsplit::opal {

// Empty if it is absent, forbidden or gone. Unlike a stream, it throws when memory or descriptors
// run out, so that a shortage is not taken for an answer.
std::string kernel_file(const std::string& path);

} // namespace hwsplit::opal
