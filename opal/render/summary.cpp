#include "opal/render/summary.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

class count_range {
public:
    void add(int count) {
        least_ = std::min(least_, count);
        most_ = std::max(most_, count);
    }
    bool empty() const { return most_ == 0; }
    int most() const { return most_; }
    std::string text() const {
        return (least_ < most_ ? std::format("{} to ", least_) : "") +
               counted(static_cast<std::size_t>(most_), "thread");
    }

private:
    int least_ = thread_limit;
    int most_ = 0;
};

// "local ranks 0-1, 4 and 6".
std::string local_ranks_in_words(const std::vector<int>& locals) {
    if (locals.size() == 2)
        return std::format("local ranks {} and {}", locals[0], locals[1]);
    std::string list;
    for (const char letter : fold_numbers(locals))
        list += letter == ',' ? ", " : std::string(1, letter);
    if (const std::size_t last = list.rfind(','); last != std::string::npos)
        list.replace(last, 1, " and");
    return (locals.size() == 1 ? "local rank " : "local ranks ") + list;
}

} // namespace

std::string verdict_of(const analysis& judged) {
    const std::size_t warnings = judged.warnings();
    const std::size_t notes = judged.findings().size() - warnings;
    return std::format(
        "{}{} for {} on {}.", warnings > 0 ? counted(warnings, "warning") : "No warnings",
        notes > 0 ? " and " + counted(notes, "note") : "",
        counted(judged.job().ranks.size(), "rank"), counted(judged.node_count(), "node"));
}

std::string assumption_of(const analysis& judged) {
    count_range seen;
    count_range supposed;
    count_range by_default;
    bool stated = false;
    for (const node_class& each : judged.classes())
        for (const rank_profile* rank : each.ranks) {
            (rank->source == thread_source::observed ? seen : supposed).add(rank->thread_count);
            stated = stated || rank->source == thread_source::stated;
            if (rank->source == thread_source::assumed && rank->binding != nullptr)
                by_default.add(static_cast<int>(rank->binding->pus.size()));
        }
    std::vector<std::string> sentences;
    if (!seen.empty())
        sentences.push_back(std::format("Judging the {} that did real work in {}.", seen.text(),
                                        supposed.empty() ? "each rank" : "some ranks"));
    if (!supposed.empty())
        sentences.push_back(std::format(
            "Assuming {} for each {}rank, {}.", supposed.text(), seen.empty() ? "" : "other ",
            judged.job().threads ? "from --threads"
            : stated             ? "from OMP_NUM_THREADS"
                                 : "as neither --threads nor OMP_NUM_THREADS is set"));
    if (by_default.most() > 1)
        sentences.push_back(std::format("An OpenMP program would start {}.", by_default.text()));
    return joined(sentences, " ");
}

std::string spread_in_words(const folded_job& folded, const network_spread& level) {
    const std::size_t count = level.nodes_in.size();
    const std::size_t height = index_of(level.type) - index_of(resource::switch1) + 1;
    std::string text = counted(level.nodes, "node");
    if (level.type <= resource::switch4)
        text += std::format(" under {} switch{}{}", count, count == 1 ? "" : "es",
                            height > 1 ? std::format(" of level {}", height) : "");
    else if (level.type == resource::chassis)
        text += std::format(" in {} chassis", count);
    else
        text += " in " + counted(count, level.type == resource::block ? "block" : "rack");
    if (const auto single = std::ranges::count_if(
            level.nodes_in, [](const auto& each) { return each.second.size() == 1; });
        single > 0 && count > 1)
        text += std::format(", {} of them with a single node", single);
    if (level.nodes < folded.node_count())
        text += std::format("; unknown for {} more", folded.node_count() - level.nodes);
    return text + ".";
}

std::string title_of(const finding& found) {
    return std::format("{}: {}", found.is_warning() ? "warning" : "note",
                       name_of(found.identity.code));
}

std::string concerned_in_words(const folded_job& folded, const std::vector<int>& ranks) {
    const placement& job = folded.job();
    std::map<entry, std::vector<int>> locals_on;
    for (const int rank : ranks) {
        const std::vector<int>& all = folded.ranks_on(job.rank(rank).node);
        locals_on[job.rank(rank).node].push_back(
            static_cast<int>(std::ranges::lower_bound(all, rank) - all.begin()));
    }
    if (locals_on.size() == 1)
        return ranks_in_words(ranks, std::string::npos);

    std::map<std::vector<int>, std::vector<std::string_view>> nodes_with;
    for (auto& [node, locals] : locals_on)
        nodes_with[std::move(locals)].emplace_back(job.node(node).name);
    if (nodes_with.size() > 3 || nodes_with.size() == locals_on.size()) {
        std::string list = ranks_in_words(ranks, std::string::npos);
        return list.size() <= 60 ? list
                                 : std::format("{} ranks on {} nodes, which --json lists",
                                               ranks.size(), locals_on.size());
    }
    std::vector<std::string> parts;
    for (const auto& [locals, names] : nodes_with) {
        const std::string hosts =
            names.size() == folded.node_count() ? "each node" : fold_hosts(names);
        parts.push_back(local_ranks_in_words(locals) + " of " +
                        (hosts.size() <= 60 ? hosts : counted(names.size(), "node")));
    }
    return joined(parts, "; ");
}

std::vector<std::string> remedy_lines(const analysis& judged, const finding& found,
                                      std::size_t width) {
    const std::size_t launch = found.remedy.rfind("Launch with ");
    const auto first = std::ranges::find(judged.findings(), found.remedy, &finding::remedy);
    if (launch != std::string::npos && &*first != &found)
        return {std::format("The remedy for {} cures this too.", name_of(first->identity.code))};
    std::vector<std::string> lines =
        wrapped(std::string_view(found.remedy).substr(0, launch), width);
    std::string_view options =
        launch != std::string::npos ? std::string_view(found.remedy).substr(launch) : "";
    while (options.size() > width) {
        // A shell joins the lines without a space, so one that is there must stay before the break.
        const std::size_t space = options.substr(0, width - 1).rfind(' ');
        const std::size_t end = space != std::string_view::npos ? space + 1 : width - 1;
        lines.push_back(std::string(options.substr(0, end)) + "\\");
        options.remove_prefix(end);
    }
    if (!options.empty())
        lines.emplace_back(options);
    return lines;
}

} // namespace hwsplit::opal
