#include "opal/render/render.hpp"

#include "opal/render/node_map.hpp"
#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

// Lengths are in pixels. The font is monospaced, so that the width of a text is known.
constexpr int width = 920;
constexpr int margin = 16;
constexpr int padding = 8;
constexpr int line_height = 18;
constexpr int letter_width = 8;
constexpr int cell_height = 24;
constexpr int cell_gap = 3;
constexpr int cache_gap = 12;

struct paint {
    const char* fill;
    const char* meaning;
};
constexpr paint own_core{"#a9d1f5", "one rank's core"};
constexpr paint shared_core{"#fbc98a", "several ranks'"};
constexpr paint free_core{"#ffffff", "free"};
constexpr paint foreign_core{"#b9bec5", "not the job's"};

std::string escaped(std::string_view text) {
    std::string result;
    for (const char letter : text)
        if (letter == '<' || letter == '>' || letter == '&')
            result += fmt::format("&#{};", static_cast<int>(letter));
        else
            result += letter;
    return result;
}

int width_of(std::string_view text) {
    return static_cast<int>(text.size()) * letter_width;
}

std::string label_of(const core_cell& core) {
    std::string list = fold_numbers(core.ranks);
    return list.size() <= 13 ? list : fmt::format("{} ranks", core.ranks.size());
}

const paint& paint_of(const core_cell& core) {
    if (core.ranks.empty())
        return core.in_job ? free_core : foreign_core;
    return core.ranks.size() == 1 ? own_core : shared_core;
}

class drawing {
public:
    std::string draw(const analysis& judged) {
        text(margin, verdict_of(judged), judged.warnings() > 0 ? "warning" : "fine");
        text(margin, assumption_of(judged));
        for (const finding& each : judged.findings())
            text(margin,
                 fmt::format("{}: {}: {}", each.warning ? "warning" : "note", each.code,
                             ranks_in_words(each.ranks, 60)),
                 each.warning ? "warning" : "");
        const auto& kinds = judged.kinds();
        for (const node_kind& kind : std::span(kinds).first(std::min(kinds.size(), map_limit)))
            draw_node(map_of(judged, kind));
        if (kinds.size() > map_limit)
            text(margin, counted(kinds.size() - map_limit, "more kind") + " of node not drawn");
        draw_legend();
        return fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="13" fill="#1c2430">)"
            "\n<style>.title,.warning,.fine{{font-weight:bold}}.warning{{fill:#b3261e}}"
            ".fine{{fill:#1b6e32}}.device{{fill:#6234a0}}.cell{{text-anchor:middle}}</style>\n"
            R"(<rect width="{0}" height="{1}" fill="#ffffff"/>)"
            "\n{2}</svg>\n",
            width, y_ + margin, body_);
    }

private:
    static std::string box(int x, int y, int across, int down, const char* fill) {
        return fmt::format(
            R"(<rect x="{}" y="{}" width="{}" height="{}" rx="3" fill="{}" stroke="#7d8794"/>)"
            "\n",
            x, y, across, down, fill);
    }

    void put(int x, int baseline, std::string_view words, const char* style) {
        body_ += fmt::format("<text x=\"{}\" y=\"{}\" class=\"{}\">{}</text>\n", x, baseline, style,
                             escaped(words));
    }

    void text(int x, const std::string& words, const char* style = "") {
        const auto room = static_cast<std::size_t>((width - 2 * x) / letter_width - 3);
        put(x, y_ + 13, abridged(words, room), style);
        y_ += line_height;
    }

    // A box behind whatever `inside` draws, whose height is known only afterwards.
    template <class Inside>
    void framed(int x, const char* fill, Inside inside) {
        const std::size_t behind = body_.size();
        const int top = y_;
        y_ += padding / 2;
        inside(x + padding);
        y_ += padding / 2;
        body_.insert(behind, box(x, top, width - 2 * x, y_ - top, fill));
        y_ += padding / 2;
    }

    void draw_cores(int left, const map_row& row, int cell_width) {
        const int step = cell_width + cell_gap;
        int x = left;
        for (auto core = row.cores.begin(); core != row.cores.end(); ++core) {
            // A cache's cores stay on one line if they fit one.
            const auto next_cache = std::find_if(
                core + 1, row.cores.end(), [](const core_cell& each) { return each.starts_cache; });
            const int needed =
                core->starts_cache ? cache_gap + step * static_cast<int>(next_cache - core) : step;
            if (x > left && x + needed > width - left) {
                x = left;
                y_ += cell_height + (core->starts_cache ? cache_gap / 2 : 0) + cell_gap;
            } else if (core->starts_cache) {
                x += cache_gap;
            }
            body_ += box(x, y_, cell_width, cell_height, paint_of(*core).fill);
            if (!core->ranks.empty())
                put(x + cell_width / 2, y_ + 17, label_of(*core), "cell");
            x += step;
        }
        y_ += cell_height + cell_gap;
    }

    void draw_row(int x, const map_row& row, int cell_width) {
        text(x, fmt::format("{}: CPUs {}; {} free", row.numa_node, abridged(row.cpus.list(), 60),
                            counted(static_cast<std::size_t>(row.free_cores), "core")));
        draw_cores(x, row, cell_width);
        if (!row.devices.empty())
            text(x, fmt::format("{}", fmt::join(row.devices, "; ")), "device");
    }

    void draw_node(const node_map& map) {
        y_ += margin;
        text(margin, map.names, "title");
        text(margin, map.hardware_line);
        text(margin, map.use_line);
        y_ += padding / 2;
        int cell_width = 36;
        for (const map_row& row : map.rows)
            for (const core_cell& core : row.cores)
                cell_width = std::max(cell_width, width_of(label_of(core)) + padding);
        for (auto row = map.rows.begin(); row != map.rows.end();)
            framed(margin, "#e8ebef", [&](int in_package) {
                const std::string& package = row->package;
                text(in_package, package, "title");
                for (; row != map.rows.end() && row->package == package; ++row)
                    framed(in_package, "#f7f8fa", [&](int x) { draw_row(x, *row, cell_width); });
            });
        if (!map.caches.empty())
            caches_ = map.caches;
    }

    void draw_legend() {
        y_ += padding;
        int x = margin;
        for (const paint& each : {own_core, shared_core, free_core, foreign_core}) {
            body_ += box(x, y_, 16, 16, each.fill);
            put(x + 22, y_ + 13, each.meaning, "");
            x += 40 + width_of(each.meaning);
        }
        if (!caches_.empty())
            put(x, y_ + 13, "gaps part " + caches_, "");
        y_ += line_height;
    }

    std::string body_;
    std::string caches_;
    int y_ = margin;
};

} // namespace

std::string render_svg(const analysis& judged) {
    return drawing().draw(judged);
}

} // namespace hwsplit::opal
