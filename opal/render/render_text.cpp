#include "opal/render/render.hpp"

#include "opal/render/node_map.hpp"
#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"
#include "opal/text/text.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

constexpr std::size_t page_width = 96;
constexpr std::size_t strip_width = 40;

// Parameters of the terminal's "select graphic rendition".
constexpr const char* bold = "1";
constexpr const char* red = "1;31";
constexpr const char* green = "1;32";
constexpr const char* yellow = "33";

char glyph_of(const core_cell& core) {
    const std::size_t count = core.ranks.size();
    if (count == 0)
        return core.in_job ? '.' : '-';
    return count == 1 ? '#' : "23456789+"[std::min<std::size_t>(count, 10) - 2];
}

std::string strip_of(const map_row& row) {
    std::string strip;
    for (const core_cell& core : row.cores)
        strip.append(core.starts_cache ? "|" : "").push_back(glyph_of(core));
    return strip;
}

class page {
public:
    page(const analysis& judged, const report_options& options)
        : judged_(judged), job_(judged.job()), options_(options) {}

    std::string write() {
        line("{}", styled(judged_.warnings() > 0 ? red : green, verdict_of(judged_)));
        line("{}", assumption_of(judged_));
        write_findings();
        write_maps();
        write_splits();
        if (options_.split)
            write_groups(*options_.split);
        if (options_.every_rank)
            write_ranks();
        return std::move(text_);
    }

private:
    template <class... Values>
    void line(fmt::format_string<Values...> format, Values&&... values) {
        text_ += fmt::format(format, std::forward<Values>(values)...);
        text_.erase(text_.find_last_not_of(' ') + 1).push_back('\n');
    }

    std::string styled(const char* style, const std::string& text) const {
        return options_.colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
    }

    void paragraph(std::string_view words) {
        while (!words.empty()) {
            const std::size_t space =
                words.size() > page_width ? words.rfind(' ', page_width) : words.size();
            line("  {}", words.substr(0, space));
            words.remove_prefix(space < words.size() ? space + 1 : words.size());
        }
    }

    void write_findings() {
        for (const finding& each : judged_.findings()) {
            const std::string title = (each.warning ? "warning: " : "note: ") + each.code;
            line("\n{}: {}", styled(each.warning ? red : yellow, title),
                 ranks_in_words(each.ranks, 60));
            paragraph(each.message);
            // On one line, to be copied.
            line("  {}", each.remedy);
        }
    }

    void write_map(const node_map& map) {
        line("\n{}: {}", styled(bold, map.names), map.hardware_line);
        line("  {}", map.use_line);
        std::size_t label = 0;
        std::size_t strip = 0;
        std::size_t ranks = 0;
        const auto residents = [](const map_row& row) {
            return row.ranks.empty() ? "" : ranks_in_words(row.ranks, 24);
        };
        for (const map_row& row : map.rows) {
            label = std::max(label, row.package.size() + row.numa_node.size() + 2);
            strip = std::max(strip, std::min(strip_of(row).size(), strip_width));
            ranks = std::max(ranks, residents(row).size());
        }
        const std::string* package = nullptr;
        for (const map_row& row : map.rows) {
            const bool repeated = package != nullptr && *package == row.package;
            package = &row.package;
            const std::string cores = strip_of(row);
            const std::string name =
                (repeated ? std::string(package->size(), ' ') : *package) + "  " + row.numa_node;
            line("  {:{}}  {:{}}  {:3} free  {:{}}  {}", name, label, cores.substr(0, strip_width),
                 strip, row.free_cores, residents(row), std::max<std::size_t>(ranks, 1),
                 fmt::join(row.devices, "  "));
            for (std::size_t at = strip_width; at < cores.size(); at += strip_width)
                line("  {:{}}  {}", "", label, cores.substr(at, strip_width));
        }
        if (!map.spanning_ranks.empty())
            line("  across these: {}", ranks_in_words(map.spanning_ranks));
    }

    void write_maps() {
        const auto& kinds = judged_.kinds();
        const std::size_t shown =
            options_.every_rank ? kinds.size() : std::min(kinds.size(), map_limit);
        bool gpus = false;
        std::string bars;
        for (const node_kind& kind : std::span(kinds).first(shown)) {
            const node_map map = map_of(judged_, kind);
            write_map(map);
            gpus = gpus || map.has_gpus;
            if (bars.empty() && !map.caches.empty())
                bars = ", | between " + map.caches;
        }
        if (shown < kinds.size())
            line("\n{} more; --ranks draws them all.", counted(kinds.size() - shown, "kind"));
        line("  (a core: # one rank's, 2-9 or + that many ranks', . free, - not the job's{})",
             bars);
        if (gpus)
            line("  hwsplit cannot see which GPU a program will pick; --ranks shows the nearest.");
    }

    void write_splits() {
        line("\n{}", styled(bold, "A guided split would give:"));
        for (const split_summary& split : judged_.splits()) {
            std::vector<std::string> parts;
            for (const auto& [size, count] : split.sizes)
                parts.push_back(fmt::format("{} of {}", counted(count, "group"), size));
            std::string result = abridged(fmt::format("{}", fmt::join(parts, ", ")), 50);
            if (!split.left_out.empty())
                result += fmt::format("{}MPI_COMM_NULL for {}", parts.empty() ? "" : "; ",
                                      split.left_out.size() == job_.ranks.size()
                                          ? "every rank"
                                          : ranks_in_words(split.left_out, 30));
            line("  {:9} {}", name_of(split.type), result);
        }
    }

    void write_groups(resource type) {
        line("\n{}", styled(bold, fmt::format("The groups by {}:", name_of(type))));
        std::vector<bool> grouped(job_.ranks.size());
        for (const std::vector<int>& group : judged_.groups_by(type)) {
            line("  {}: {}", printable(job_.node(job_.rank(group[0]).node).name),
                 ranks_in_words(group, std::string::npos));
            for (const int rank : group)
                grouped[static_cast<std::size_t>(rank)] = true;
        }
        std::vector<int> left_out;
        for (std::size_t rank = 0; rank < grouped.size(); ++rank)
            if (!grouped[rank])
                left_out.push_back(static_cast<int>(rank));
        if (!left_out.empty())
            line("  MPI_COMM_NULL: {}", ranks_in_words(left_out, std::string::npos));
    }

    void write_ranks() {
        line("\n{}", styled(bold, "Every rank:"));
        for (int rank = 0; rank < static_cast<int>(job_.ranks.size()); ++rank) {
            const placed_rank& own = job_.rank(rank);
            std::string rest;
            if (const auto gpus = judged_.nearest_gpus(rank); !gpus.empty())
                rest = fmt::format("  nearest GPUs {}", fmt::join(gpus, ","));
            for (const auto& [name, value] : job_.contexts[own.context].variables)
                rest += fmt::format("  {}={}", name, value);
            line("  rank {}  {}  CPUs {}{}", rank, printable(job_.node(own.node).name),
                 own.binding != unknown ? job_.cpu_sets[own.binding].list() : "unknown",
                 printable(rest));
        }
    }

    const analysis& judged_;
    const placement& job_;
    const report_options& options_;
    std::string text_;
};

} // namespace

std::string render_text(const analysis& judged, const report_options& options) {
    return page(judged, options).write();
}

} // namespace hwsplit::opal
