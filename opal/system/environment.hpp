#pragma once

#include <cstdlib>
#include <string_view>

namespace hwsplit::opal {

// A variable that is not set reads as empty.
inline std::string_view environment(const char* name) noexcept {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

} // namespace hwsplit::opal
