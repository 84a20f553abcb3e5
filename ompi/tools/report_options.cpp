#include "ompi/tools/report_options.hpp"

namespace hwsplit::tool {

report_request parse_report_options(command_line& line, int argc, char** argv) {
    report_request request;
    line.add_list("--allow", "CODE,...", request.allow, "Make these warnings notes");
    line.add_flag("--ranks", request.every_rank, "List every rank");
    line.add_text("--split", "RESOURCE", request.split,
                  "List the groups of a split, such as by NUMANode");
    line.add_flag("--splits", request.splits, "Tabulate a guided split by every resource");
    line.add_flag("--json", request.json, "Print JSON in place of text");
    line.add_output_file("--svg", request.svg, "Draw the map");
    line.add_output_file("--save", request.save, "Save a snapshot of the placement");
    line.parse(argc, argv);
    try {
        require_known_names(request);
    } catch (const std::invalid_argument& error) {
        throw usage_error(error.what());
    }
    return request;
}

} // namespace hwsplit::tool
