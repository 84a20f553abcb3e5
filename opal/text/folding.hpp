// Long lists in few characters.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hwsplit::opal {

// Rising numbers, as "0-3,8".
std::string fold_numbers(std::span<const int> numbers);

// Names in any order, as "login,node[001-003,007]". Safe for a terminal.
std::string fold_hosts(std::vector<std::string_view> names);

// A list cut after a comma, with "..." for the rest, if it is longer than `width`.
std::string abridged(std::string list, std::size_t width);

// "rank 3" and "ranks 0-3,8", abridged.
std::string ranks_in_words(std::span<const int> ranks, std::size_t width = 40);

// "NUMA node 3" and "NUMA nodes 0-1".
std::string numa_nodes_in_words(std::span<const int> numbers);

// "640 MiB" and "12.5 GiB".
std::string bytes_in_words(std::uint64_t bytes);

// Lines of at most `width`, broken at spaces, or after a comma within a long word.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

// "1 core" and "2 cores".
std::string counted(std::size_t count, std::string_view noun);

} // namespace hwsplit::opal
