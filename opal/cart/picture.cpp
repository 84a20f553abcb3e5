#include "opal/cart/picture.hpp"

#include "opal/text/format.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace hwsplit::opal::cart {
namespace {

// In pixels.
constexpr int page_width = 920;
constexpr int margin = 16;
constexpr int line_height = 18;
constexpr int letter_width = 8;

// Beyond these, the picture shows the start of the grid.
constexpr int side_limit = 440;
constexpr int plane_limit = 256;
constexpr int cell_limit = side_limit * side_limit;

constexpr std::array colours{"#a9d1f5", "#fbc98a", "#b5e0a8", "#f3b0b6", "#d3bdf0", "#f5eb9c",
                             "#9fe0dc", "#dcc2a8", "#f6c4e6", "#c9ced6", "#c9d98a", "#b3b9f2"};

// Each node takes the colour that the fewest of its faces meet.
std::vector<std::size_t> colour_nodes(const numbering& grid) {
    const std::span<const int> nodes = grid.node_of_position();
    const auto node_at = [&](int position) {
        return static_cast<std::size_t>(nodes[static_cast<std::size_t>(position)]);
    };
    std::vector<std::vector<int>> positions(static_cast<std::size_t>(std::ranges::max(nodes)) + 1);
    for (int position = 0; position < grid.shape.cells(); ++position)
        positions[node_at(position)].push_back(position);
    std::vector<std::size_t> chosen(positions.size());
    for (std::size_t node = 0; node < chosen.size(); ++node) {
        std::array<int, colours.size()> met{};
        for (const int position : positions[node])
            grid.shape.for_each_face(position, [&](int neighbour, int) {
                if (node_at(neighbour) < node)
                    ++met[chosen[node_at(neighbour)]];
            });
        chosen[node] = node % colours.size();
        for (std::size_t colour = 0; colour < colours.size(); ++colour)
            if (met[colour] < met[chosen[node]])
                chosen[node] = colour;
    }
    return chosen;
}

class picture {
public:
    explicit picture(const numbering& grid)
        : shape_(grid.shape), nodes_(grid.node_of_position()), colour_of_(colour_nodes(grid)),
          all_columns_(shape_.dims[shape_.ndims - 1]),
          all_rows_(shape_.ndims > 1 ? shape_.dims[shape_.ndims - 2] : 1),
          all_planes_(shape_.cells() / all_columns_ / all_rows_),
          columns_(std::min(all_columns_, side_limit)), rows_(std::min(all_rows_, side_limit)),
          planes_(std::min({all_planes_, plane_limit, cell_limit / (rows_ * columns_)})),
          side_(std::clamp((page_width - 2 * margin) / columns_, 2, planes_ > 1 ? 16 : 28)) {}

    std::string draw(std::span<const std::string> caption) {
        int top = margin;
        for (const std::string& line : caption)
            text(margin, top += line_height, line);
        if (planes_ * rows_ * columns_ < shape_.cells())
            text(margin, top += line_height,
                 std::format("Drawn: {} of {} planes, {} of {} rows, {} of {} columns", planes_,
                             all_planes_, rows_, all_rows_, columns_, all_columns_));
        const int title_width = letter_width * static_cast<int>(title_of(all_planes_ - 1).size());
        const int width = std::max(columns_ * side_, title_width) + margin;
        const int height = rows_ * side_ + line_height + margin;
        const int across = std::max(1, (page_width - margin) / width);
        top += margin;
        for (int plane = 0; plane < planes_; ++plane) {
            body_ +=
                std::format("<g transform=\"translate({},{})\">\n", margin + plane % across * width,
                            top + line_height + plane / across * height);
            text(0, -5, title_of(plane));
            draw_plane(plane);
            body_ += "</g>\n";
        }
        return std::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
            R"(font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="13" fill="#1c2430">)"
            "\n"
            R"(<rect width="{0}" height="{1}" fill="#ffffff"/>)"
            "\n{2}</svg>\n",
            page_width, top + (planes_ + across - 1) / across * height, body_);
    }

private:
    void text(int x, int y, const std::string& words) {
        body_ +=
            std::format("<text x=\"{}\" y=\"{}\" xml:space=\"preserve\">{}</text>\n", x, y, words);
    }

    std::string title_of(int plane) const {
        if (shape_.ndims <= 2)
            return shape_.ndims == 2 ? "[row, column]" : "[column]";
        const point first = shape_.cell_at(plane * all_rows_ * all_columns_);
        return std::format("[{},:,:]",
                           joined(first.values | std::views::take(shape_.ndims - 2), ","));
    }

    void draw_plane(int plane) {
        const auto node_at = [&](int row, int column) {
            const int position = (plane * all_rows_ + row) * all_columns_ + column;
            return nodes_[static_cast<std::size_t>(position)];
        };
        std::map<int, std::string> areas;
        std::map<int, std::vector<std::array<int, 3>>> runs;
        std::string borders = std::format("M0 0h{}v{}H0z", columns_, rows_);
        for (int row = 0; row < rows_; ++row)
            for (int column = 0, start = 0; column < columns_; ++column) {
                const int node = node_at(row, column);
                if (row > 0 && node != node_at(row - 1, column))
                    borders += std::format("M{} {}h1", column, row);
                if (column + 1 < columns_ && node == node_at(row, column + 1))
                    continue;
                borders += std::format("M{} {}v1", column + 1, row);
                areas[node] += std::format("M{} {}H{}v1H{}z", start, row, column + 1, start);
                runs[node].push_back({row, start, column + 1});
                start = column + 1;
            }
        body_ += std::format("<g transform=\"scale({})\">\n", side_);
        for (const auto& [node, area] : areas)
            body_ +=
                std::format("<path fill=\"{}\" d=\"{}\"><title>node {}</title></path>\n",
                            colours.at(colour_of_[static_cast<std::size_t>(node)]), area, node);
        body_ += std::format("<path fill=\"none\" stroke=\"#1c2430\" stroke-width=\"{:.3f}\" "
                             "stroke-linecap=\"square\" d=\"{}\"/>\n</g>\n",
                             (side_ > 4 ? 1.0 : 0.4) / side_, borders);
        for (const auto& [node, own] : runs)
            label(node, own[own.size() / 2], static_cast<int>(own.size()));
    }

    // In the node's middle row, if there is room.
    void label(int node, const std::array<int, 3>& run, int rows) {
        const auto [row, start, end] = run;
        const std::string number = std::to_string(node);
        if (static_cast<int>(number.size()) * 7 <= (end - start) * side_ && rows * side_ >= 14)
            body_ += std::format(
                "<text x=\"{}\" y=\"{}\" font-size=\"11\" text-anchor=\"middle\">{}</text>\n",
                (start + end) * side_ / 2, row * side_ + side_ / 2 + 4, number);
    }

    const grid& shape_;
    std::span<const int> nodes_;
    std::vector<std::size_t> colour_of_;
    int all_columns_;
    int all_rows_;
    int all_planes_;
    int columns_;
    int rows_;
    int planes_;
    int side_;
    std::string body_;
};

} // namespace

std::string draw_grid(const numbering& grid, std::span<const std::string> caption) {
    return picture(grid).draw(caption);
}

} // namespace hwsplit::opal::cart
