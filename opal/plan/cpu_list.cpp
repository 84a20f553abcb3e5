#include "opal/plan/cpu_list.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/text.hpp"
#include "opal/topology/topology.hpp"

#include <charconv>

namespace hwsplit::opal {

cpu_set parse_cpu_list(std::string_view text) {
    cpu_set cpus;
    for (const std::string_view item : split_at(text, ',')) {
        const auto require = [&](bool holds) {
            if (!holds)
                throw std::invalid_argument(in_quotes(item) + " is no CPU or range of CPUs, such " +
                                            "as 4 or 8-15, below " + std::to_string(cpu_limit));
        };
        const auto number = [&](std::string_view digits) {
            digits = trimmed(digits);
            int value = -1;
            require(std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() &&
                    value >= 0 && value < cpu_limit);
            return value;
        };
        const auto range_and_step = split_at(item, ':');
        const auto ends = split_at(range_and_step.front(), '-');
        require(ends.size() <= 2 && range_and_step.size() <= ends.size());
        const int first = number(ends.front());
        const int last = number(ends.back());
        const int step = range_and_step.size() > 1 ? number(range_and_step.back()) : 1;
        require(first <= last && step > 0);
        for (int cpu = first; cpu <= last; cpu += step)
            cpus.insert(cpu);
    }
    return cpus;
}

void require_cpus_on_node(const cpu_set& listed, const cpu_set& node) {
    cpu_set absent = listed;
    absent -= node;
    if (!absent.empty())
        throw std::invalid_argument("--cpus names " + abridged(absent.list(), 40) +
                                    ", but the node's CPUs are " + abridged(node.list(), 40));
}

} // namespace hwsplit::opal
