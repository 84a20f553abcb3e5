// The report, in each of its forms.
#pragma once

#include "opal/diagnosis/analysis.hpp"

namespace hwsplit::opal {

struct report_options {
    bool every_rank = false;
    // The resource whose groups are listed.
    std::optional<resource> split;
    bool colour = false;
    // A table of the splits by every resource, in place of one sentence.
    bool splits = false;
};

inline constexpr std::size_t page_width = 100;

std::string render_text(const analysis& judged, const report_options& options);

// The part of the text that draws the nodes.
std::string render_map(const analysis& judged, const report_options& options = {});

inline constexpr int json_report_version = 1;
std::string render_json(const analysis& judged, const report_options& options);

std::string render_svg(const analysis& judged);

} // namespace hwsplit::opal
