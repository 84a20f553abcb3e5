#include "opal/text/folding.hpp"

#include "opal/text/format.hpp"
#include "opal/text/text.hpp"

#include <algorithm>
#include <charconv>
#include <map>

namespace hwsplit::opal {
namespace {

std::string fold_padded(std::span<const int> numbers, std::size_t digits) {
    std::string text;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] - 1 == numbers[last])
            ++last;
        text += std::format("{}{:0{}}", first == 0 ? "" : ",", numbers[first], digits);
        if (last > first)
            text += std::format("-{:0{}}", numbers[last], digits);
    }
    return text;
}

// The names that differ only in one number, of one width.
struct pattern {
    std::string_view before;
    std::string_view after;
    // Zero if the name has no number.
    std::size_t digits;

    auto operator<=>(const pattern&) const = default;
};

// The number is the last one in the host's own name, before any domain.
std::pair<pattern, int> take_number(std::string_view name) {
    constexpr std::string_view digits = "0123456789";
    const std::size_t end = name.substr(0, name.find('.')).find_last_of(digits) + 1;
    const std::size_t start = name.substr(0, end).find_last_not_of(digits) + 1;
    int number = 0;
    if (std::from_chars(name.data() + start, name.data() + end, number).ec != std::errc())
        return {{name, "", 0}, 0};
    return {{name.substr(0, start), name.substr(end), end - start}, number};
}

} // namespace

std::string fold_numbers(std::span<const int> numbers) {
    return fold_padded(numbers, 1);
}

std::string fold_hosts(std::vector<std::string_view> names) {
    // Shorter names first, so that node10 finds the list of node9 and continues it.
    std::ranges::sort(names, [](std::string_view left, std::string_view right) {
        return std::pair(left.size(), left) < std::pair(right.size(), right);
    });
    std::map<pattern, std::vector<int>> numbers;
    for (const std::string_view name : names) {
        auto [kind, number] = take_number(name);
        if (std::to_string(number).size() == kind.digits)
            if (const auto narrowest = numbers.lower_bound({kind.before, kind.after, 1});
                narrowest != numbers.end() && narrowest->first.before == kind.before &&
                narrowest->first.after == kind.after)
                kind = narrowest->first;
        numbers[kind].push_back(number);
    }

    std::string text;
    for (const auto& [kind, list] : numbers) {
        std::string middle = kind.digits > 0 ? fold_padded(list, kind.digits) : "";
        if (kind.digits > 0 && list.size() > 1)
            middle = std::format("[{}]", middle);
        text += std::format("{}{}{}{}", text.empty() ? "" : ",", printable(kind.before), middle,
                            printable(kind.after));
    }
    return text;
}

std::string abridged(std::string list, std::size_t width) {
    if (list.size() > width) {
        const std::size_t comma = list.rfind(',', width);
        list.erase(comma != std::string::npos ? comma + 1 : width).append("...");
    }
    return list;
}

std::string ranks_in_words(std::span<const int> ranks, std::size_t width) {
    return (ranks.size() == 1 ? "rank " : "ranks ") + abridged(fold_numbers(ranks), width);
}

std::string numa_nodes_in_words(std::span<const int> numbers) {
    return (numbers.size() == 1 ? "NUMA node " : "NUMA nodes ") +
           abridged(fold_numbers(numbers), 30);
}

std::string bytes_in_words(std::uint64_t bytes) {
    const double mebibytes = static_cast<double>(bytes) / (1 << 20);
    return mebibytes < 1024 ? std::format("{:.0f} MiB", mebibytes)
                            : std::format("{:.1f} GiB", mebibytes / 1024);
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
    std::vector<std::string> lines;
    while (text.size() > width) {
        const std::size_t space = text.substr(0, width + 1).rfind(' ');
        const std::size_t comma = text.substr(0, width).rfind(',');
        const bool at_space =
            space != std::string_view::npos && space > 0 &&
            (space > width / 2 || comma == std::string_view::npos || comma < space);
        const std::size_t end = at_space                          ? space
                                : comma != std::string_view::npos ? comma + 1
                                                                  : width;
        lines.emplace_back(text.substr(0, end));
        text.remove_prefix(end + (at_space ? 1 : 0));
    }
    if (!text.empty())
        lines.emplace_back(text);
    return lines;
}

std::string counted(std::size_t count, std::string_view noun) {
    return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace hwsplit::opal
