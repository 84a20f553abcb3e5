#pragma once

#include <cstdio>
#include <new>

namespace hwsplit::tool {

// Allocates nothing.
inline void print_error(const std::exception& error) noexcept {
    const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    std::fprintf(stderr, "hwsplit: %s\n", lacks_memory ? "out of memory" : error.what());
}

} // namespace hwsplit::tool
