// Grids and nodes as users write them. Each function throws std::invalid_argument, naming `source`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hwsplit::opal::cart {

constexpr int rank_limit = 1 << 24;
constexpr int node_limit = 1 << 20;

// "50x48", or "50,48".
std::vector<int> parse_dims(std::string_view text, const std::string& source);
std::vector<double> parse_mesh(std::string_view text, const std::string& source);

// Slurm's "128(x10),64", with an entry for each node.
std::vector<int> parse_tasks_per_node(std::string_view text, const std::string& source);

// Slurm's "login,node[001-003,7]", or names on lines of their own. None may come twice.
std::vector<std::string> parse_hosts(std::string_view text, const std::string& source);

} // namespace hwsplit::opal::cart
