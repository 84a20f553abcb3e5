// Text for a terminal, within the width of the page.
#pragma once

#include "opal/render/render.hpp"
#include "opal/text/folding.hpp"

namespace hwsplit::opal {

class page {
public:
    // Parameters of the terminal's "select graphic rendition".
    static constexpr const char* bold = "1";
    static constexpr const char* red = "1;31";
    static constexpr const char* green = "1;32";
    static constexpr const char* yellow = "33";

    explicit page(bool colour) : colour_(colour) {}

    // The caller sees that it fits.
    void line(std::string_view words = "") {
        text_.append(words.substr(0, words.find_last_not_of(' ') + 1)).push_back('\n');
    }

    // Wrapped, with `indent` spaces before the first line and `hang` more before the others.
    void paragraph(std::string_view words, std::size_t indent = 0, std::size_t hang = 0) {
        if (indent + words.size() <= page_width)
            return line(std::string(indent, ' ').append(words));
        std::size_t spaces = indent;
        for (const std::string& each : wrapped(words, page_width - indent - hang)) {
            line(std::string(spaces, ' ') + each);
            spaces = indent + hang;
        }
    }

    // A paragraph that starts with a title, of less than a line, in some style.
    void titled(const char* style, const std::string& title, const std::string& rest = "") {
        const std::size_t start = text_.size();
        paragraph(title + rest, 0, 2);
        if (colour_) {
            text_.insert(std::min(start + title.size(), text_.find('\n', start)), "\x1b[0m");
            text_.insert(start, std::string("\x1b[") + style + "m");
        }
    }

    std::string take() { return std::move(text_); }

private:
    bool colour_;
    std::string text_;
};

// The parts of the text report that have files of their own.
void write_maps(page& out, const analysis& judged, bool every_class);
void write_activity(page& out, const analysis& judged);
void write_ranks(page& out, const analysis& judged);

} // namespace hwsplit::opal
