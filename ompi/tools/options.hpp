// The command line of hwsplit(1).
#pragma once

#include "opal/render/render.hpp"

namespace hwsplit::tool {

struct options {
    // Set for --help and --version, and then all that is printed.
    std::optional<std::string> answer;
    opal::report_options report;
    std::optional<int> threads;
    bool check = false;
    bool json = false;
    std::optional<std::string> svg;
    std::optional<std::string> save;
    std::optional<std::string> replay;
};

// Throws std::invalid_argument.
options parse_options(int argc, const char* const* argv);

} // namespace hwsplit::tool
