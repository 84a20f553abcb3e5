// What the user asks of a report, whether it is live, replayed or of a watched program.
#pragma once

#include "opal/placement/placement.hpp"

#include <cstdio>
#include <optional>
#include <string>

namespace hwsplit::tool {

struct report_request {
    bool every_rank = false;
    bool json = false;
    bool splits = false;
    // Codes of findings, with commas between them.
    std::string allow;
    std::optional<std::string> split;
    std::optional<std::string> svg;
    std::optional<std::string> save;
};

// As text, in which it reaches a watched program.
std::string write_request(const report_request& request);
report_request read_request(const std::string& text);

// Throws std::invalid_argument for a name that means nothing.
void require_known_names(const report_request& request);

// Writes the files and prints the report. Returns whether it has a warning.
bool write_report(const opal::placement& job, const report_request& request, std::FILE* stream);

} // namespace hwsplit::tool
