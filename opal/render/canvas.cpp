#include "opal/render/canvas.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

namespace hwsplit::opal {
namespace {

// Red is kept for what is wrong.
constexpr std::string_view style_sheet =
    ".title{font-weight:bold}.heading{font-size:16px;font-weight:bold}.small{font-size:10px}"
    ".centred{text-anchor:middle}.right{text-anchor:end}.quiet{fill:#5b6572}"
    ".bad{fill:#c1121f}.good{fill:#1b6e32}.inverse{fill:#ffffff;font-weight:bold}"
    ".package{fill:#e9ecf0}.numa{fill:#f9fafb}"
    ".warning{fill:#fdeceb;stroke:#c1121f}.note{fill:#f4f6f8;stroke:#b8c0ca}"
    ".free{fill:#ffffff;stroke:#b8c0ca}.foreign{fill:#aeb4bd}.crowded{fill:#c1121f}"
    ".marked{fill:none;stroke:#c1121f;stroke-width:2}"
    ".pinned{fill:#1c2430}.floating{fill:#ffffff;stroke:#1c2430;stroke-width:1.2}"
    ".unused{fill:#1c2430;opacity:0.13}.device{stroke:#5b6572}"
    ".link{fill:none;stroke-width:2}.far{stroke-dasharray:6 3}";

std::string escaped(std::string_view text) {
    std::string result;
    for (const char letter : text)
        if (letter == '<' || letter == '>' || letter == '&')
            result += std::format("&#{};", static_cast<int>(letter));
        else
            result += letter;
    return result;
}

} // namespace

void canvas::box(int x, int top, int across, int down, std::string_view style,
                 std::string_view fill) {
    body_ +=
        std::format("<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"2\"{}{}/>\n", x, top,
                    across, down, style.empty() ? "" : std::format(" class=\"{}\"", style),
                    fill.empty() ? "" : std::format(" fill=\"{}\"", fill));
}

void canvas::dot(int x, int centre, std::string_view style) {
    body_ += std::format("<circle cx=\"{}\" cy=\"{}\" r=\"3\" class=\"{}\"/>\n", x, centre, style);
}

void canvas::path(std::string_view steps, std::string_view style, std::string_view colour) {
    body_ += std::format("<path d=\"{}\" class=\"{}\" stroke=\"{}\"/>\n", steps, style, colour);
}

void canvas::put(int x, int baseline, std::string_view words, std::string_view style) {
    body_ += std::format("<text x=\"{}\" y=\"{}\" class=\"{}\">{}</text>\n", x, baseline, style,
                         escaped(words));
}

void canvas::line(int x, std::string_view words, std::string_view style) {
    put(x, y + 13, words, style);
    y += line_height;
}

void canvas::paragraph(int x, std::string_view words, std::string_view style) {
    for (const std::string& each : wrapped(words, columns_from(x)))
        line(x, each, style);
}

std::string canvas::finish() const {
    return std::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="13" fill="#1c2430">)"
        "\n<style>{2}</style>\n"
        R"(<rect width="{0}" height="{1}" fill="#ffffff"/>)"
        "\n{3}</svg>\n",
        width, y + margin, style_sheet, body_);
}

} // namespace hwsplit::opal
