#include "ompi/tools/report_request.hpp"

#include "opal/placement/snapshot.hpp"
#include "opal/render/render.hpp"
#include "opal/render/terminal.hpp"
#include "opal/system/file.hpp"

#include <iomanip>
#include <sstream>

namespace hwsplit::tool {
namespace {

opal::report_options options_of(const report_request& request) {
    opal::report_options options;
    options.every_rank = request.every_rank;
    options.splits = request.splits;
    if (request.split)
        options.split = opal::parse_resource(*request.split);
    return options;
}

} // namespace

std::string write_request(const report_request& request) {
    std::ostringstream text;
    text << request.every_rank << ' ' << request.json << ' ' << request.splits << ' '
         << std::quoted(request.allow);
    for (const auto& value : {request.split, request.svg, request.save})
        text << ' ' << std::quoted(value.value_or(""));
    return text.str();
}

report_request read_request(const std::string& text) {
    std::istringstream fields(text);
    report_request request;
    fields >> request.every_rank >> request.json >> request.splits >> std::quoted(request.allow);
    for (auto* value : {&request.split, &request.svg, &request.save})
        if (std::string given; fields >> std::quoted(given) && !given.empty())
            *value = given;
    return request;
}

void require_known_names(const report_request& request) {
    options_of(request);
    opal::allowed_codes(request.allow);
}

bool write_report(const opal::placement& job, const report_request& request, std::FILE* stream) {
    opal::report_options options = options_of(request);
    options.colour = opal::wants_colour(stream);
    const opal::analysis judged(job, opal::allowed_codes(request.allow));
    if (request.save)
        opal::replace_file(*request.save, opal::write_snapshot(job));
    if (request.svg)
        opal::replace_file(*request.svg, opal::render_svg(judged));
    opal::print(stream, (request.json ? opal::render_json : opal::render_text)(judged, options));
    return judged.warnings() > 0;
}

} // namespace hwsplit::tool
