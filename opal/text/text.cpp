#include "opal/text/text.hpp"

#include <array>
#include <cstdio>

namespace hwsplit::opal {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n\v\f";
    const auto first = text.find_first_not_of(spaces);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string folded(std::string_view text) {
    std::string result(trimmed(text));
    for (char& letter : result)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return result;
}

std::string printable(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (letter >= ' ' && letter <= '~') {
            result += letter;
        } else {
            std::array<char, sizeof "\\xff"> escape{};
            std::snprintf(escape.data(), escape.size(), "\\x%02x",
                          static_cast<unsigned char>(letter));
            result += escape.data();
        }
    }
    return result;
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 120;
    return '"' + printable(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

// 64-bit FNV-1a.
std::uint64_t digest(std::string_view text) noexcept {
    std::uint64_t value = 0xcbf29ce484222325;
    for (const char letter : text)
        value = (value ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return value != 0 ? value : 1;
}

} // namespace hwsplit::opal
