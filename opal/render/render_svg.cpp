#include "opal/diagnosis/planned.hpp"
#include "opal/render/canvas.hpp"
#include "opal/render/render.hpp"
#include "opal/render/summary.hpp"
#include "opal/text/folding.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

constexpr int margin = canvas::margin;

void draw_finding(canvas& picture, const analysis& judged, const finding& found) {
    constexpr int x = margin + canvas::padding;
    picture.framed(
        margin, canvas::width - 2 * margin, found.is_warning() ? "warning" : "note", [&] {
            picture.paragraph(x, title_of(found) + ": " + concerned_in_words(judged, found.ranks),
                              found.is_warning() ? "title bad" : "title");
            picture.paragraph(x, found.message);
            for (const std::string& line : remedy_lines(judged, found, canvas::columns_from(x)))
                picture.line(x, line, "good");
        });
}

// The node of the first warning whose remedy is a plan, as that would leave it.
void draw_remedy(canvas& picture, const analysis& judged) {
    const auto found = std::ranges::find_if(judged.findings(), [](const finding& each) {
        return each.is_warning() && each.planned_node != unknown;
    });
    if (found == judged.findings().end())
        return;
    const hardware& machine = *judged.job().hardware_of(found->planned_node);
    const plan planned = plan_node(machine, found->request);
    if (!planned.fits)
        return;
    const placed_node& node = judged.job().node(found->planned_node);
    const placement remedied =
        placement_of(machine, found->request, planned, node.name, node.memory);
    const analysis after(remedied);
    picture.y += margin;
    picture.line(margin, std::string("With the remedy for ") + name_of(found->identity.code),
                 "heading good");
    draw_node(picture, map_of(after, after.classes().front()));
}

} // namespace

std::string render_svg(const analysis& judged) {
    canvas picture;
    picture.line(margin, verdict_of(judged),
                 judged.warnings() > 0 ? "heading bad" : "heading good");
    picture.paragraph(margin, assumption_of(judged), "quiet");
    for (const network_spread& level : spread_over_network(judged.job()))
        picture.paragraph(margin, spread_in_words(judged, level), "quiet");
    picture.y += canvas::padding;
    for (const finding& each : judged.findings())
        draw_finding(picture, judged, each);

    const auto& classes = judged.classes();
    std::string caches;
    for (const node_class& each : std::span(classes).first(std::min(classes.size(), map_limit))) {
        const node_map map = map_of(judged, each);
        draw_node(picture, map);
        caches = map.caches.empty() ? caches : map.caches;
    }
    if (classes.size() > map_limit)
        picture.line(margin,
                     counted(classes.size() - map_limit, "more kind") + " of node not drawn");
    draw_legend(picture, caches);
    draw_remedy(picture, judged);
    return picture.finish();
}

} // namespace hwsplit::opal
