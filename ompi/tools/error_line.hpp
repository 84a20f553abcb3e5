#pragma once

#include <cstdio>
#include <new>

namespace hwsplit::tool {

// Allocates nothing.
inline void print_error(const std::exception& error, const char* prefix = "hwsplit: ") noexcept {
    const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    std::fprintf(stderr, "%s%s\n", prefix, lacks_memory ? "out of memory" : error.what());
}

} // namespace hwsplit::tool
