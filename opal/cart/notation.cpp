#include "opal/cart/notation.hpp"

#include "opal/launcher/slurm_job.hpp"
#include "opal/text/text.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <stdexcept>
#include <unordered_set>

namespace hwsplit::opal::cart {
namespace {

constexpr std::size_t host_name_limit = 255;
constexpr auto npos = std::string_view::npos;

[[noreturn]] void refuse(const std::string& source, std::string_view text, const std::string& why) {
    throw std::invalid_argument(source + " has " + in_quotes(text) + ", " + why);
}

// None unless all of the text is one number that is not negative.
template <class Number>
std::optional<Number> number_in(std::string_view text) {
    text = trimmed(text);
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || text.front() == '-')
        return std::nullopt;
    return value;
}

template <class Number>
std::vector<Number> parse_sides(std::string_view text, const std::string& source,
                                const char* example) {
    const std::string lower = folded(text);
    std::vector<Number> sides;
    // Never both, since the comma in "1,000x2,000" separates no sides.
    for (const std::string_view part : split_at(lower, lower.contains('x') ? 'x' : ',')) {
        const auto side = number_in<Number>(part);
        if (!side)
            refuse(source, text,
                   std::string("but takes a number for each dimension, as ") + example);
        sides.push_back(*side);
    }
    return sides;
}

void require_room(std::size_t nodes, long long more, const std::string& source) {
    if (more > node_limit - static_cast<long long>(nodes))
        throw std::invalid_argument(source + " lists more than " + std::to_string(node_limit) +
                                    " nodes");
}

// Adds the names that `pattern` stands for, each after `prefix`.
void expand(const std::string& prefix, std::string_view pattern, const std::string& source,
            std::vector<std::string>& names) {
    const std::size_t open = pattern.find('[');
    const std::string stem = prefix + std::string(pattern.substr(0, open));
    if (stem.size() > host_name_limit ||
        stem.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                               "0123456789-_.") != npos)
        refuse(source, stem, "which is no host name");
    if (open == npos) {
        require_room(names.size(), 1, source);
        return names.push_back(stem);
    }
    const std::size_t close = pattern.find(']', open);
    if (close == npos)
        refuse(source, pattern, "which lacks a closing bracket");
    for (const std::string_view range : split_at(pattern.substr(open + 1, close - open - 1), ',')) {
        const std::size_t dash = range.find('-');
        const std::string_view first = trimmed(range.substr(0, dash));
        const auto low = number_in<int>(first);
        const auto high = dash == npos ? low : number_in<int>(range.substr(dash + 1));
        if (!low || !high || *low > *high)
            refuse(source, range, "which is no range such as 001-016");
        require_room(names.size(), 1LL + *high - *low, source);
        for (long long number = *low; number <= *high; ++number) {
            std::string digits = std::to_string(number);
            digits.insert(0, first.size() - std::min(first.size(), digits.size()), '0');
            expand(stem + digits, pattern.substr(close + 1), source, names);
        }
    }
}

} // namespace

std::vector<int> parse_dims(std::string_view text, const std::string& source) {
    return parse_sides<int>(text, source, "50x48");
}

std::vector<double> parse_mesh(std::string_view text, const std::string& source) {
    return parse_sides<double>(text, source, "1000x2000");
}

std::vector<int> parse_tasks_per_node(std::string_view text, const std::string& source) {
    std::vector<int> sizes;
    long long ranks = 0;
    for (const std::string_view part : split_at(text, ',')) {
        const auto parsed = parse_repeated_count(part);
        if (!parsed)
            refuse(source, part, "but takes counts from 1, as 128(x10),64");
        require_room(sizes.size(), parsed->nodes, source);
        ranks += 1LL * parsed->count * parsed->nodes;
        if (ranks > rank_limit)
            throw std::invalid_argument(source + " lists more than " + std::to_string(rank_limit) +
                                        " ranks");
        sizes.insert(sizes.end(), static_cast<std::size_t>(parsed->nodes), parsed->count);
    }
    return sizes;
}

std::vector<std::string> parse_hosts(std::string_view text, const std::string& source) {
    std::vector<std::string> names;
    for (std::size_t start = 0; start < text.size();) {
        std::size_t end = text.find_first_of(",[ \t\r\n", start);
        while (end != npos && text[end] == '[')
            end = text.find_first_of(",[ \t\r\n", text.find(']', end));
        end = std::min(end, text.size());
        if (end > start)
            expand({}, text.substr(start, end - start), source, names);
        start = end + 1;
    }
    std::unordered_set<std::string_view> seen;
    for (const std::string& name : names)
        if (!seen.insert(name).second)
            refuse(source, name, "and more than once");
    return names;
}

} // namespace hwsplit::opal::cart
