// The options that hwsplit and hwsplit watch share.
#pragma once

#include "ompi/tools/command_line.hpp"
#include "ompi/tools/report_request.hpp"

namespace hwsplit::tool {

// Adds them to `line`, and parses it.
report_request parse_report_options(command_line& line, int argc, char** argv);

} // namespace hwsplit::tool
