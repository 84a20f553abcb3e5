#pragma once

#include <cstdio>
#include <string_view>

namespace hwsplit::opal {

// Whether what is written to `stream` ends on a terminal, and its user allows colour.
bool wants_colour(std::FILE* stream);

// Writes and flushes, or throws std::system_error.
void print(std::FILE* stream, std::string_view text);

} // namespace hwsplit::opal
