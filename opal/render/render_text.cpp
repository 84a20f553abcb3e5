#include "opal/render/page.hpp"
#include "opal/render/summary.hpp"
#include "opal/text/format.hpp"
#include "opal/text/text.hpp"

namespace hwsplit::opal {
namespace {

void write_finding(page& out, const analysis& judged, const finding& found) {
    out.line();
    out.titled(found.is_warning() ? page::red : page::yellow, title_of(found),
               ": " + concerned_in_words(judged, found.ranks) +
                   (found.allowed ? " (allowed)" : ""));
    out.paragraph(found.message, 2);
    // Spaces after a break within a word would split that word.
    bool in_word = false;
    for (const std::string& line : remedy_lines(judged, found, page_width - 2)) {
        out.line((in_word ? "" : "  ") + line);
        in_word = line.ends_with('\\') && !line.ends_with(" \\");
    }
}

void write_split_sentence(page& out, const std::vector<split_summary>& splits) {
    std::vector<std::string> parts;
    for (const split_summary& split : splits)
        if (const resource type = split.type;
            split.left_out.empty() && !is_network(type) &&
            (type <= resource::numa_node || type == resource::l3_cache || type == resource::core))
            parts.push_back(std::format("{} by {}",
                                        parts.empty() ? counted(split.groups(), "group")
                                                      : std::to_string(split.groups()),
                                        name_of(type)));
    out.paragraph(std::format("A guided split would give {}. --splits has the whole table.",
                              joined(parts, ", ")));
}

void write_split_table(page& out, const analysis& judged,
                       const std::vector<split_summary>& splits) {
    out.titled(page::bold, "A guided split would give:");
    for (const split_summary& split : splits) {
        std::vector<std::string> parts;
        parts.reserve(split.sizes.size());
        for (const auto& [size, count] : split.sizes)
            parts.push_back(std::format("{} of {}", counted(count, "group"), size));
        std::string result = abridged(joined(parts, ", "), 50);
        if (!split.left_out.empty())
            result += std::format("{}MPI_COMM_NULL for {}", parts.empty() ? "" : "; ",
                                  split.left_out.size() == judged.job().ranks.size()
                                      ? "every rank"
                                      : concerned_in_words(judged, split.left_out));
        out.paragraph(std::format("{:9} {}", name_of(split.type), result), 2, 10);
    }
}

void write_groups(page& out, const analysis& judged, resource type) {
    const placement& job = judged.job();
    out.line();
    out.titled(page::bold, std::format("The groups by {}:", name_of(type)));
    std::vector<bool> grouped(job.ranks.size());
    for (const std::vector<int>& group : groups_by(judged, type)) {
        const placed_rank& first = job.rank(group[0]);
        out.paragraph(printable(is_network(type) ? job.networks[first.network].path(type)
                                                 : job.node(first.node).name) +
                          ": " + ranks_in_words(group, std::string::npos),
                      2, 2);
        for (const int rank : group)
            grouped[static_cast<std::size_t>(rank)] = true;
    }
    std::vector<int> left_out;
    for (std::size_t rank = 0; rank < grouped.size(); ++rank)
        if (!grouped[rank])
            left_out.push_back(static_cast<int>(rank));
    if (!left_out.empty())
        out.paragraph("MPI_COMM_NULL: " + ranks_in_words(left_out, std::string::npos), 2, 2);
}

} // namespace

std::string render_text(const analysis& judged, const report_options& options) {
    page out(options.colour);
    out.titled(judged.warnings() > 0 ? page::red : page::green, verdict_of(judged));
    out.paragraph(assumption_of(judged));
    for (const network_spread& level : spread_over_network(judged.job()))
        out.paragraph(spread_in_words(judged, level));
    for (const finding& each : judged.findings())
        write_finding(out, judged, each);
    out.line();
    write_maps(out, judged, options.every_rank);
    if (!options.every_rank)
        write_activity(out, judged);
    out.line();
    if (options.splits)
        write_split_table(out, judged, splits_of(judged));
    else
        write_split_sentence(out, splits_of(judged));
    if (options.split)
        write_groups(out, judged, *options.split);
    if (options.every_rank)
        write_ranks(out, judged);
    return out.take();
}

} // namespace hwsplit::opal
