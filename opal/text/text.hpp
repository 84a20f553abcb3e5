// Names as users type them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hwsplit::opal {

std::string_view trimmed(std::string_view text);

// Trimmed and in lower case, whatever the locale.
std::string folded(std::string_view text);

// Safe for a terminal: all but printable ASCII is escaped.
std::string printable(std::string_view text);

// Printable, shortened, and in quotes.
std::string in_quotes(std::string_view text);

// The same in every process and build, unlike std::hash. Never zero.
std::uint64_t digest(std::string_view text) noexcept;

} // namespace hwsplit::opal
