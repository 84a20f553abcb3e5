// A node in the picture: a box for each core in its rank's colour, a dot for each thread, and a
// line from each rank to its GPU.
#include "opal/render/canvas.hpp"
#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>
#include <numeric>

namespace hwsplit::opal {
namespace {

constexpr int padding = canvas::padding;
constexpr int left = canvas::margin + 2 * padding;
constexpr int cell_height = 30;
constexpr int cell_gap = 2;
constexpr int cache_gap = 8;
constexpr int lane_height = 4;
// To the right of the packages: room for the lines to cross, and then the devices.
constexpr int gutter_width = 64;
constexpr int device_width = 150;
constexpr int device_height = 22;

struct colour {
    const char* light;
    const char* dark;
};
// Neighbours differ in lightness too, for those who confuse hues.
constexpr std::array<colour, 11> palette{{{"#8ec3f0", "#2a76b8"},
                                          {"#fbe08a", "#b58900"},
                                          {"#8fd19e", "#2e8b47"},
                                          {"#d9c2f0", "#8055b5"},
                                          {"#f7b977", "#c96f0f"},
                                          {"#b5ecec", "#1a9494"},
                                          {"#c7b08e", "#80613a"},
                                          {"#dcef9e", "#74921a"},
                                          {"#a3a9ec", "#4a53c0"},
                                          {"#f6cde6", "#b2548f"},
                                          {"#6fc7b8", "#167a6a"}}};
constexpr const char* red = "#c1121f";
constexpr const char* grey = "#5b6572";

const colour& colour_of(std::size_t local_rank) {
    return palette[local_rank % palette.size()];
}

// Where some ranks' line to a GPU leaves the packages.
struct link {
    std::size_t device;
    int y;
    const char* style;
    const char* colour;
};

class node_drawing {
public:
    node_drawing(canvas& picture, const node_map& map)
        : picture_(picture), map_(map),
          right_(canvas::width - left - (map.devices.empty() ? 0 : gutter_width + device_width)),
          linked_(map.ranks.size()), devices_in_(map.rows.size()), device_y_(map.devices.size()) {
        for (std::size_t device = 0; device < map.devices.size(); ++device)
            devices_in_[map.devices[device].row].push_back(device);
        choose_cell_width();
    }

    void draw() {
        picture_.y += padding;
        picture_.paragraph(canvas::margin, map_.names + ": " + map_.hardware_line, "title");
        picture_.paragraph(canvas::margin, map_.use_line, "quiet");
        picture_.y += padding / 2;
        for (std::size_t row = 0; row < map_.rows.size();)
            picture_.framed(canvas::margin, right_ - left + 4 * padding, "package", [&] {
                const std::string& package = map_.rows[row].package;
                picture_.line(left - padding, package, "title");
                for (; row < map_.rows.size() && map_.rows[row].package == package; ++row)
                    picture_.framed(left - padding, right_ - left + 2 * padding, "numa",
                                    [&] { draw_row(row); });
            });
        const int start = right_ + 2 * padding;
        const int end = start + gutter_width;
        for (const link& each : links_)
            picture_.path(std::format("M{0} {1}C{2} {1} {2} {3} {4} {3}", start, each.y,
                                      (start + end) / 2, device_y_[each.device], end),
                          each.style, each.colour);
    }

private:
    // The longest row is broken into lines of equal length, with cells as wide as those allow.
    void choose_cell_width() {
        int cores = 1;
        int gaps = 0;
        int least =
            2 + 6 * static_cast<int>(
                        std::to_string(map_.ranks.empty() ? 0 : map_.ranks.back().rank).size());
        for (const map_row& row : map_.rows) {
            cores = std::max(cores, static_cast<int>(row.cores.size()));
            gaps = std::max(
                gaps, static_cast<int>(std::ranges::count_if(row.cores, &core_cell::starts_cache)));
            least =
                std::max({least, 22, 4 + 8 * static_cast<int>(row.cores.front().threads.size())});
        }
        least = std::min(least, 68);
        for (int lines = 1; cell_width_ < least; ++lines) {
            cells_in_line_ = (cores + lines - 1) / lines;
            const int room = right_ - left - std::min(gaps, (gaps + lines) / lines) * cache_gap;
            cell_width_ = std::min(room / cells_in_line_ - cell_gap, 72);
        }
    }

    std::string warnings_in(const map_row& row) const {
        std::set<finding_code> codes;
        for (const core_cell& core : row.cores)
            for (const std::size_t rank : core.ranks)
                codes.insert(map_.ranks[rank].warnings.begin(), map_.ranks[rank].warnings.end());
        std::string text;
        for (const finding_code code : codes)
            text += std::format("{}{}", text.empty() ? "" : ", ", name_of(code));
        return text;
    }

    void draw_row(std::size_t position) {
        const map_row& row = map_.rows[position];
        const int top = picture_.y;
        const std::string warnings = abridged(warnings_in(row), 44);
        if (!warnings.empty())
            picture_.put(right_, top + 13, warnings, "right bad title");
        picture_.line(left,
                      std::format("{}: CPUs {}", row.numa_node, abridged(row.cpus.list(), 16)),
                      "quiet");
        for (std::span<const core_cell> rest = row.cores; !rest.empty();) {
            const std::size_t count =
                std::min(rest.size(), static_cast<std::size_t>(cells_in_line_));
            draw_line(rest.first(count));
            rest = rest.subspan(count);
        }
        const std::vector<std::size_t>& devices = devices_in_[position];
        const int needed = static_cast<int>(devices.size()) * (device_height + 3);
        picture_.y = std::max(picture_.y, top + needed);
        int y = (top + picture_.y - needed) / 2 + 2;
        for (const std::size_t device : devices) {
            draw_device(device, y);
            y += device_height + 3;
        }
    }

    void draw_device(std::size_t device, int y) {
        const map_device& shown = map_.devices[device];
        const int x = right_ + 2 * padding + gutter_width;
        const auto user = std::ranges::lower_bound(
            map_.ranks, shown.ranks.empty() ? 0 : shown.ranks.front(), {}, &map_rank::rank);
        picture_.box(x, y, device_width, device_height, "device",
                     shown.ranks.size() == 1
                         ? colour_of(static_cast<std::size_t>(user - map_.ranks.begin())).light
                     : shown.ranks.empty() ? "#ffffff"
                                           : "#dde2e8");
        picture_.put(x + 6, y + 16, shown.name, shown.is_gpu ? "title" : "quiet");
        picture_.put(x + device_width - 6, y + 15, shown.address, "right small");
        device_y_[device] = y + device_height / 2;
    }

    void draw_line(std::span<const core_cell> cores) {
        // For each GPU, and whether it is far, the ranks that start in this line and where.
        std::map<std::pair<std::size_t, bool>, std::vector<std::pair<std::size_t, int>>> lanes;
        std::vector<std::pair<int, int>> marked;
        int x = left;
        for (std::size_t at = 0; at < cores.size(); ++at) {
            const core_cell& core = cores[at];
            const bool starts_run = at == 0 || core.ranks != cores[at - 1].ranks;
            x += at > 0 && core.starts_cache ? cache_gap : 0;
            draw_core(core, x, starts_run);
            bool warned = false;
            for (const std::size_t rank : core.ranks) {
                const map_rank& own = map_.ranks[rank];
                warned = warned || !own.warnings.empty();
                for (const std::size_t gpu : linked_[rank] ? std::vector<std::size_t>() : own.gpus)
                    lanes[{gpu, own.warnings.contains(finding_code::gpu_far)}].emplace_back(rank,
                                                                                            x);
                linked_[rank] = true;
            }
            if (warned && (starts_run || marked.empty()))
                marked.emplace_back(x, 0);
            if (warned)
                marked.back().second = x + cell_width_;
            x += cell_width_ + cell_gap;
        }
        for (const auto& [start, end] : marked)
            picture_.box(start, picture_.y, end - start, cell_height, "marked");

        const int bottom = picture_.y += cell_height;
        for (const auto& [target, ranks] : lanes) {
            picture_.y += lane_height;
            const link& added = links_.emplace_back(
                link{target.first, picture_.y, target.second ? "link far" : "link",
                     target.second       ? red
                     : ranks.size() == 1 ? colour_of(ranks.front().first).dark
                                         : grey});
            std::string steps = std::format("M{} {}H{}", ranks.front().second + cell_width_ / 2,
                                            added.y, right_ + 2 * padding);
            for (const auto& [rank, start] : ranks)
                steps += std::format("M{} {}V{}", start + cell_width_ / 2, bottom, added.y + 1);
            picture_.path(steps, added.style, added.colour);
        }
        picture_.y += cell_gap + 2;
    }

    void draw_core(const core_cell& core, int x, bool labelled) {
        const int y = picture_.y;
        const int stripes = static_cast<int>(core.ranks.size());
        if (stripes == 0)
            return picture_.box(x, y, cell_width_, cell_height, core.in_job ? "free" : "foreign");
        for (int stripe = 0; stripe < stripes; ++stripe)
            picture_.box(x, y + stripe * cell_height / stripes, cell_width_,
                         (stripe + 1) * cell_height / stripes - stripe * cell_height / stripes, "",
                         colour_of(core.ranks[static_cast<std::size_t>(stripe)]).light);
        if (labelled)
            picture_.put(x + cell_width_ / 2, y + 12,
                         stripes == 1 ? std::to_string(map_.ranks[core.ranks.front()].rank)
                                      : std::format("{}r", core.rank_count),
                         "centred small title");

        const int threads = std::reduce(core.threads.begin(), core.threads.end());
        const int cpus = static_cast<int>(core.threads.size());
        if (core.crowded || cpus > 8 || std::ranges::max(core.threads) > 1) {
            picture_.box(x, y + 15, cell_width_, cell_height - 15,
                         core.crowded ? "crowded" : "pinned");
            return picture_.put(x + cell_width_ / 2, y + 26, std::to_string(threads),
                                "centred small inverse");
        }
        for (int cpu = 0; cpu < cpus; ++cpu)
            picture_.dot(x + cell_width_ / 2 + 4 * (2 * cpu + 1 - cpus), y + 22,
                         core.threads[static_cast<std::size_t>(cpu)] == 0 ? "unused"
                         : core.pinned                                    ? "pinned"
                                                                          : "floating");
    }

    canvas& picture_;
    const node_map& map_;
    // Of the cores.
    int right_;
    int cell_width_ = 0;
    int cells_in_line_ = 1;
    std::vector<bool> linked_;
    std::vector<link> links_;
    std::vector<std::vector<std::size_t>> devices_in_;
    std::vector<int> device_y_;
};

} // namespace

void draw_node(canvas& picture, const node_map& map) {
    node_drawing(picture, map).draw();
}

void draw_legend(canvas& picture, const std::string& caches) {
    int x = canvas::margin;
    const auto describe = [&](std::string_view meaning) {
        picture.put(x + 20, picture.y + 12, meaning, "small quiet");
        x += 34 + 6 * static_cast<int>(meaning.size());
    };
    picture.y += padding;
    picture.box(x, picture.y, 16, 16, "", palette[0].light);
    describe("a rank's core");
    picture.box(x, picture.y, 16, 8, "", palette[0].light);
    picture.box(x, picture.y + 8, 16, 8, "", palette[1].light);
    describe("2r: of 2 ranks");
    for (const auto& [style, meaning] : {std::pair{"free", "free"},
                                         {"foreign", "not the job's"},
                                         {"marked", "has a warning"},
                                         {"crowded", "threads on a crowded core"}}) {
        picture.box(x, picture.y, 16, 16, style);
        describe(meaning);
    }
    x = canvas::margin;
    picture.y += canvas::line_height + 2;
    for (const auto& [style, meaning] : {std::pair{"pinned", "a thread held to its core"},
                                         {"floating", "a thread that can move"},
                                         {"unused", "an idle CPU"}}) {
        picture.dot(x + 8, picture.y + 8, style);
        describe(meaning);
    }
    picture.path(std::format("M{} {}h16", x, picture.y + 8), "link far", red);
    describe("to a far GPU");
    if (!caches.empty())
        picture.put(x, picture.y + 12, "gaps part " + caches, "small quiet");
    picture.y += canvas::line_height;
}

} // namespace hwsplit::opal
