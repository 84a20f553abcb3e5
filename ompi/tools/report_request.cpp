#include "ompi/tools/report_request.hpp"

#include "opal/placement/snapshot.hpp"
#include "opal/render/render.hpp"
#include "opal/render/terminal.hpp"
#include "opal/system/file.hpp"

namespace hwsplit::tool {
namespace {

opal::report_options options_of(const report_request& request) {
    opal::report_options options;
    options.every_rank = request.every_rank;
    if (request.split)
        options.split = opal::parse_resource(*request.split);
    return options;
}

} // namespace

void require_known_names(const report_request& request) {
    options_of(request);
}

bool write_report(const opal::placement& job, const report_request& request, std::FILE* stream) {
    opal::report_options options = options_of(request);
    options.colour = opal::wants_colour(stream);
    const opal::analysis judged(job);
    if (request.save)
        opal::replace_file(*request.save, opal::write_snapshot(job));
    if (request.svg)
        opal::replace_file(*request.svg, opal::render_svg(judged));
    opal::print(stream, (request.json ? opal::render_json : opal::render_text)(judged, options));
    return judged.warnings() > 0;
}

} // namespace hwsplit::tool
