// libFuzzer's entry to each parser; HWSPLIT_FUZZ names one. A parser may refuse its input, in words
// that are safe to print, and what it accepts must hold up.
#include "opal/cart/notation.hpp"
#include "opal/device/device.hpp"
#include "opal/launcher/slurm_job.hpp"
#include "opal/placement/snapshot.hpp"
#include "opal/plan/cpu_list.hpp"
#include "opal/render/render.hpp"
#include "opal/system/environment.hpp"
#include "opal/text/text.hpp"
#include "opal/topology/discovery.hpp"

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
    const report_options all{true, resource::numa_node, false, true};
    require(!render_text(judged, all).contains('\x1b'));
    require(!render_svg(judged).empty());
    require(render_json(analysis(read_snapshot(write_snapshot(job))), all) ==
            render_json(judged, all));
}

// A line for each variable.
void variables(std::string_view text) {
    static const topology layout =
        topology_of(hwloc_view::from_synthetic("pack:2 [numa] l3:2 core:2 pu:2").get());
    variable_map settings;
    for (const std::string_view line : split_at(text, '\n'))
        settings.emplace(line.substr(0, line.find('=')), line.substr(line.find('=') + 1));
    const int count = openmp_thread_count(settings).value_or(3);
    int placed = 0;
    for (const thread_group& each :
         predict_team(layout, cpu_set::from_list("2-11"), layout.cpus(), settings, count).threads) {
        require(!each.cpus.empty() && layout.cpus().contains(each.cpus));
        placed += each.count;
    }
    require(placed == count);
    for (const char* model : {"10de:20b0", "1002:7408", "8086:0bd6"}) {
        const std::vector<peripheral> devices(3, {true, "0000:01:00.0", model, layout.cpus()});
        require(visible_gpus(devices, settings, {}).devices().size() <= devices.size());
    }
}

// Its first byte says which of the short notations it is.
void notations(std::string_view text) {
    using parser = void (*)(std::string_view);
    constexpr std::array<parser, 10> parsers{
        [](auto rest) { cart::parse_dims(rest, "dims"); },
        [](auto rest) { cart::parse_mesh(rest, "mesh"); },
        [](auto rest) { cart::parse_tasks_per_node(rest, "tasks"); },
        [](auto rest) { cart::parse_hosts(rest, "hosts"); },
        [](auto rest) { parse_cpu_list(rest); },
        [](auto rest) { slurm_count_for_node(rest, 3); },
        [](auto rest) { allowed_codes(rest); },
        [](auto rest) { parse_numa_maps(rest); },
        [](auto rest) { locate_in_network({"", "", {"n1"}, "", rest}); },
        [](auto rest) {
            locate_in_network({rest.substr(0, rest.find(' ')),
                               rest.substr(rest.find(' ') + 1),
                               {"n1"},
                               rest,
                               ""});
        }};
    if (!text.empty())
        parsers[static_cast<unsigned char>(text[0] - '0') % parsers.size()](text.substr(1));
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
    static const auto parser = std::map<std::string_view, void (*)(std::string_view)>{
        {"resources", resources},
        {"address", address},
        {"snapshot", snapshot},
        {"variables", variables},
        {"notations", notations}}.at(environment("HWSPLIT_FUZZ"));
    parser({data, size});
    return 0;
} catch (const std::invalid_argument& refusal) {
    require(printable(refusal.what()) == refusal.what());
    return 0;
}
