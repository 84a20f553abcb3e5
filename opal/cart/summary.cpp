#include "opal/cart/summary.hpp"

#include "opal/launcher/launcher.hpp"
#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"
#include "opal/text/text.hpp"

#include <algorithm>

namespace hwsplit::opal::cart {
namespace {

template <class Value>
std::span<const Value> used(const grid& shape, const per_axis<Value>& values) {
    return {values.values.data(), static_cast<std::size_t>(shape.ndims)};
}

std::string periods_in_words(const grid& shape) {
    std::vector<int> periodic;
    for (int axis = 0; axis < shape.ndims; ++axis)
        if (shape.periodic[axis])
            periodic.push_back(axis);
    if (periodic.empty())
        return "not periodic";
    if (periodic.size() == static_cast<std::size_t>(shape.ndims))
        return "periodic";
    return std::format("periodic in dimension{} {}", periodic.size() > 1 ? "s" : "",
                       joined(periodic, ", "));
}

// Not json_text, which rounds away the faces of a mesh in small units.
std::string as_json(const traffic& between) {
    return std::format(R"({{"total":{:.15g},"most":{:.15g}}})", between.total, between.most);
}

// As one word of a shell's command.
std::string shell_word(const std::string& path) {
    std::string quoted;
    for (const char letter : printable(path))
        quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    const bool plain = quoted.find_first_of(" !\"#$&'()*;<>?[\\]^`{|}~") == std::string::npos;
    return plain ? quoted : "'" + quoted + "'";
}

} // namespace

std::vector<std::string> summary_of(const numbering& grid) {
    const std::span<const int> nodes = grid.node_of_position();
    const auto node_count = static_cast<std::size_t>(std::ranges::max(nodes)) + 1;
    const auto row = [](const char* order, const traffic& between) {
        return std::format("  {:<20}{:>16.10g}{:>16.10g}", order, between.total, between.most);
    };
    std::vector<std::string> lines{
        std::format("Grid {}, {}: {} on {}", joined(used(grid.shape, grid.shape.dims), "x"),
                    periods_in_words(grid.shape), counted(nodes.size(), "rank"),
                    counted(node_count, "node")),
        std::format("{:<22}{:>16}{:>16}", "Traffic between nodes", "total", "most"),
        row("before", grid.before), row("after", grid.after)};
    if (grid.after.total < grid.before.total)
        lines.back() += std::format("   {:.0f}% of the total before",
                                    100 * grid.after.total / grid.before.total);
    if (const std::size_t beyond = grid.node_of_rank.size() - nodes.size(); beyond > 0)
        lines[0] += std::format(", and {} beyond the grid", counted(beyond, "rank"));
    return lines;
}

std::string grid_as_text(const numbering& grid, const std::optional<std::string>& hostfile) {
    std::string text = std::format("{}\n", joined(summary_of(grid), "\n"));
    if (!hostfile)
        return text;
    text += "Launch in this order with\n";
    for (const launcher* each : known_launchers())
        if (const std::string command = each->hostfile_command(
                shell_word(*hostfile), std::to_string(grid.node_of_rank.size()));
            !command.empty())
            text += std::format("  {:<9} {}\n", each->name(), command);
    return text;
}

std::string grid_as_json(const numbering& grid) {
    return std::format(R"({{"dims":[{}],"periods":[{}],"before":{},"after":{},"nodes":[{}]}})"
                       "\n",
                       joined(used(grid.shape, grid.shape.dims), ","),
                       joined(used(grid.shape, grid.shape.periodic), ","), as_json(grid.before),
                       as_json(grid.after), joined(grid.node_of_position(), ","));
}

std::string host_of_each_rank(const numbering& grid, std::span<const std::string> hosts) {
    std::string lines;
    for (const int node : grid.node_of_rank)
        lines.append(hosts[static_cast<std::size_t>(node)]).push_back('\n');
    return lines;
}

} // namespace hwsplit::opal::cart
