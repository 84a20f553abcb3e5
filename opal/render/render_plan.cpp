#include "opal/render/render_plan.hpp"

#include "opal/diagnosis/planned.hpp"
#include "opal/render/render.hpp"
#include "opal/text/format.hpp"
#include "opal/text/json.hpp"
#include "opal/text/text.hpp"

namespace hwsplit::opal {
namespace {

// A longer list would push the launch lines off the screen.
constexpr std::size_t listed_rank_limit = 32;

std::vector<std::string> addresses_of(const node_plan& shown, const planned_rank& rank) {
    std::vector<std::string> addresses;
    for (const std::size_t gpu : rank.gpus)
        addresses.push_back(shown.node.parts.devices[gpu].address);
    return addresses;
}

placement placement_of(const node_plan& shown) {
    return opal::placement_of(shown.node.parts, shown.request, shown.planned, shown.node.name);
}

std::string rank_list(const node_plan& shown) {
    const std::vector<planned_rank>& ranks = shown.planned.ranks;
    if (ranks.size() > listed_rank_limit)
        return "--json lists each rank's CPUs.\n";
    std::size_t width = 0;
    for (const planned_rank& rank : ranks)
        width = std::max(width, rank.cpus.list().size());
    std::string text;
    for (std::size_t index = 0; index < ranks.size(); ++index) {
        const std::string cpus = ranks[index].cpus.list();
        text += std::format("  rank {:<2}  CPUs {}", index, cpus);
        if (const auto gpus = addresses_of(shown, ranks[index]); !gpus.empty())
            text +=
                std::format("{:{}}  GPU {}", "", width - cpus.size(), printable(joined(gpus, ",")));
        text += '\n';
    }
    return text;
}

} // namespace

std::string shortfall_sentence(const node_plan& shown) {
    if (shown.planned.fits)
        return {};
    if (shown.request.gpus.empty() && shown.request.gpus_per_rank > 0)
        return "The node has no GPU, so the plan is for " + counts_of(shown.planned) +
               " without one.";
    return "The node's " + shortfall_of(shown.node.parts, shown.request, shown.planned) +
           ", so the plan is for fewer: " + counts_of(shown.planned) + ".";
}

std::string render_plan_text(const node_plan& shown) {
    std::string text = shown.planned.fits
                           ? std::format("A plan for {} on each node.\n", counts_of(shown.planned))
                           : shortfall_sentence(shown) + "\n";
    if (shown.planned.shares_cores)
        text += "The threads outnumber the cores, so some cores run several.\n";
    text += render_map(analysis(placement_of(shown))) + "\n" + rank_list(shown) + "\n";
    for (const launcher* each : known_launchers())
        text += std::format("{}{}:\n  {} {} ./app\n", each->title(),
                            each->is_tried() ? "" : " (from its documentation, and untried)",
                            each->command(), shown.options_for(*each, reader_length_limit));
    return text;
}

std::string render_plan_json(const node_plan& shown) {
    const auto rank_object = [&](const planned_rank& rank) {
        return json_text::object({{"cpus", rank.cpus.list()}, {"gpus", addresses_of(shown, rank)}});
    };
    std::map<std::string, std::string> options;
    std::vector<std::string> untried;
    for (const launcher* each : known_launchers()) {
        options[each->name()] = shown.options_for(*each);
        if (!each->is_tried())
            untried.emplace_back(each->name());
    }
    return json_text::object({{"format", "hwsplit-plan"},
                              {"version", 1},
                              {"fits", shown.planned.fits},
                              {"threads", shown.planned.threads},
                              {"gpus_per_rank", shown.planned.gpus_per_rank},
                              {"ranks", json_text::list(shown.planned.ranks, rank_object)},
                              {"options", options},
                              {"untried", untried}})
               .text() +
           "\n";
}

std::string render_plan_svg(const node_plan& shown) {
    return render_svg(analysis(placement_of(shown)));
}

} // namespace hwsplit::opal
