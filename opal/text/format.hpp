// std::format, and lists for it.
#pragma once

#include <format>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace hwsplit::opal {

// "1x2x3". A range's own format always has a comma and a space.
std::string joined(const auto& items, std::string_view separator) {
    std::string text;
    std::string_view before;
    for (const auto& item : items)
        std::format_to(std::back_inserter(text), "{}{}", std::exchange(before, separator), item);
    return text;
}

} // namespace hwsplit::opal
