// An SVG picture that grows downwards. Lengths are in pixels.
#pragma once

#include "opal/render/node_map.hpp"

#include <utility>

namespace hwsplit::opal {

class canvas {
public:
    static constexpr int width = 960;
    static constexpr int margin = 16;
    static constexpr int padding = 8;
    // The font is monospaced, so that the width of a text is known.
    static constexpr int letter_width = 8;
    static constexpr int line_height = 18;

    // A style is a list of the style sheet's classes. Words may be any printable ASCII.
    void box(int x, int top, int across, int down, std::string_view style,
             std::string_view fill = "");
    void dot(int x, int centre, std::string_view style);
    void path(std::string_view steps, std::string_view style, std::string_view colour);
    void put(int x, int baseline, std::string_view words, std::string_view style = "");

    // These two write at `y`, and move it down.
    void line(int x, std::string_view words, std::string_view style = "");
    void paragraph(int x, std::string_view words, std::string_view style = "");
    static std::size_t columns_from(int x) {
        return static_cast<std::size_t>((width - 2 * x) / letter_width);
    }

    // A box behind whatever `inside` draws, whose height is known only afterwards.
    template <class Inside>
    void framed(int x, int across, std::string_view style, Inside inside) {
        std::string before = std::exchange(body_, "");
        const int top = y;
        y += padding / 2;
        inside();
        y += padding / 2;
        before.swap(body_);
        box(x, top, across, y - top, style);
        body_ += before;
        y += padding / 2;
    }

    std::string finish() const;

    int y = margin;

private:
    std::string body_;
};

void draw_node(canvas& picture, const node_map& map);
void draw_legend(canvas& picture, const std::string& caches);

} // namespace hwsplit::opal
