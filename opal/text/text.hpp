// Names as users type them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hwsplit::opal {

std::string_view trimmed(std::string_view text);

// Trimmed and in lower case, whatever the locale.
std::string folded(std::string_view text);

bool equal_but_for_case(std::string_view left, std::string_view right) noexcept;

// The parts between separators, empty ones too, so there is at least one.
std::vector<std::string_view> split_at(std::string_view text, char separator);

// Safe for a terminal: all but printable ASCII is escaped.
std::string printable(std::string_view text);

// Printable, shortened, and in quotes.
std::string in_quotes(std::string_view text);

// The same in every process and build, unlike std::hash. Never zero.
std::uint64_t digest(std::string_view text) noexcept;

// A digest of a digest and a number, each of whose bits depends on all of theirs.
std::uint64_t combined(std::uint64_t first, std::uint64_t second) noexcept;

} // namespace hwsplit::opal
