// HWSPLIT_VERBOSE: a rank says why it got less than it asked for.
#pragma once

#include "opal/system/environment.hpp"

#include <cstdio>

namespace hwsplit::ompi {

inline bool verbose() noexcept {
    const std::string_view setting = opal::environment("HWSPLIT_VERBOSE");
    return !setting.empty() && setting != "0";
}

inline void explain(int rank, const char* words) noexcept {
    if (verbose())
        std::fprintf(stderr, "hwsplit: rank %d %s\n", rank, words);
}

} // namespace hwsplit::ompi
