// libFuzzer's entry to each parser; HWSPLIT_FUZZ names one. A parser may refuse its input, in words
// that are safe to print, and what it accepts must hold up.
#include "opal/device/device.hpp"
#include "opal/placement/snapshot.hpp"
#include "opal/render/render.hpp"
#include "opal/system/environment.hpp"
#include "opal/text/text.hpp"

using namespace hwsplit::opal;

namespace {

void require(bool holds) {
    if (!holds)
        std::abort();
}

void resources(std::string_view text) {
    const std::vector<resource> types = parse_resource_list(text);
    std::string clean;
    for (const resource type : types)
        clean.append(clean.empty() ? "" : ",").append(uri_of(type));
    require(types.size() <= node_resource_count && parse_resource_list(clean) == types);
}

void address(std::string_view text) {
    const device parsed = parse_device(text);
    require(parsed.address.slot < 32 && parse_device(" " + folded(text)) == parsed);
}

void snapshot(std::string_view text) {
    const placement job = read_snapshot(text);
    const analysis judged(job);
    const report_options all{true, resource::numa_node};
    require(render_text(judged, all).find('\x1b') == std::string::npos);
    require(!render_svg(judged).empty());
    require(render_json(analysis(read_snapshot(write_snapshot(job))), all) ==
            render_json(judged, all));
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
    static const std::string_view parser = environment("HWSPLIT_FUZZ");
    (parser == "resources" ? resources : parser == "address" ? address : snapshot)({data, size});
    return 0;
} catch (const std::invalid_argument& refusal) {
    require(printable(refusal.what()) == refusal.what());
    return 0;
}
