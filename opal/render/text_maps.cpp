// The nodes in text: a row for each NUMA node, and a character for each core.
#include "opal/render/node_map.hpp"
#include "opal/render/page.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

constexpr std::size_t strip_width = 40;

char glyph_of(const node_map& map, const core_cell& core) {
    if (core.crowded)
        return '!';
    if (core.rank_count == 0)
        return core.in_job ? '.' : '-';
    return core.rank_count > 1 ? '*' : static_cast<char>('0' + map.ranks[core.ranks[0]].rank % 10);
}

std::string strip_of(const node_map& map, const map_row& row) {
    std::string strip;
    const core_cell* before = nullptr;
    for (const core_cell& core : row.cores) {
        const char glyph = glyph_of(map, core);
        if (core.starts_cache)
            strip += '|';
        else if (before != nullptr && core.rank_count == 1 && glyph == strip.back() &&
                 core.ranks != before->ranks && !core.crowded)
            strip += ' ';
        strip += glyph;
        before = &core;
    }
    return strip;
}

// For each row, as "GPU 4 (d1:00.0) for rank 0" and "NIC 01:00.0".
std::vector<std::vector<std::string>> device_labels(const node_map& map) {
    std::vector<std::vector<std::string>> labels(map.rows.size());
    for (const map_device& each : map.devices)
        labels[each.row].push_back(
            each.name + (each.is_gpu ? " (" + each.address + ")" : " " + each.address) +
            (each.ranks.empty() ? "" : " for " + ranks_in_words(each.ranks, 30)));
    return labels;
}

void write_map(page& out, const node_map& map) {
    out.titled(page::bold, map.names, ": " + map.hardware_line);
    out.paragraph(map.use_line, 2, 2);
    std::size_t label = 0;
    std::size_t strip = 0;
    std::size_t ranks = 0;
    const auto ranks_in = [](const map_row& row) {
        return row.ranks.empty() ? "" : ranks_in_words(row.ranks, 12);
    };
    for (const map_row& row : map.rows) {
        label = std::max(label, row.package.size() + row.numa_node.size() + 2);
        strip = std::max(strip, std::min(strip_of(map, row).size(), strip_width));
        ranks = std::max(ranks, ranks_in(row).size());
    }
    const auto labels = device_labels(map);
    for (std::size_t at = 0; at < map.rows.size(); ++at) {
        const map_row& row = map.rows[at];
        const bool repeated = at > 0 && map.rows[at - 1].package == row.package;
        const std::string cores = strip_of(map, row);
        const std::string start = std::format(
            "  {:{}}  {:{}}  {:3} free  {:{}}  ",
            (repeated ? std::string(row.package.size(), ' ') : row.package) + "  " + row.numa_node,
            label, cores.substr(0, strip_width), strip, row.free_cores, ranks_in(row),
            std::max<std::size_t>(ranks, 1));
        const std::string devices = joined(labels[at], ", ");
        const bool fits = start.size() + devices.size() <= page_width;
        out.line(start + (fits ? devices : ""));
        for (std::size_t next = strip_width; next < cores.size(); next += strip_width)
            out.paragraph(cores.substr(next, strip_width), label + 4);
        if (!fits && !devices.empty())
            out.paragraph(devices, label + 4);
    }
    if (!map.spanning_ranks.empty())
        out.paragraph("across these: " + ranks_in_words(map.spanning_ranks, 70), 2);
}

} // namespace

void write_maps(page& out, const analysis& judged, bool every_class) {
    const auto& classes = judged.classes();
    const std::size_t shown = every_class ? classes.size() : std::min(classes.size(), map_limit);
    std::string caches;
    std::set<char> glyphs;
    for (std::size_t at = 0; at < shown; ++at) {
        const node_map map = map_of(judged, classes[at]);
        if (at > 0)
            out.line();
        write_map(out, map);
        caches = map.caches.empty() ? caches : map.caches;
        for (const map_row& row : map.rows)
            for (const core_cell& core : row.cores)
                glyphs.insert(glyph_of(map, core));
    }
    std::string legend = "(a core: the last digit of its rank";
    for (const auto& [glyph, meaning] : {std::pair{'*', "several ranks'"},
                                         {'!', "crowded"},
                                         {'.', "free"},
                                         {'-', "not the job's"}})
        if (glyphs.contains(glyph))
            legend += std::format(", {} {}", glyph, meaning);
    if (!glyphs.empty())
        out.paragraph(legend + (caches.empty() ? ")" : "; | between " + caches + ")"), 2, 1);
    if (shown < classes.size())
        out.line(std::format("\n{} of node; --ranks draws them all.",
                             counted(classes.size() - shown, "more kind")));
}

std::string render_map(const analysis& judged, const report_options& options) {
    page out(options.colour);
    write_maps(out, judged, options.every_rank);
    return out.take();
}

} // namespace hwsplit::opal
