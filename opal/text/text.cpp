#include "opal/text/text.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace hwsplit::opal {
namespace {

char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

} // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n\v\f";
    const auto first = text.find_first_not_of(spaces);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string folded(std::string_view text) {
    std::string result(trimmed(text));
    std::ranges::transform(result, result.begin(), lower_case);
    return result;
}

bool equal_but_for_case(std::string_view left, std::string_view right) noexcept {
    return std::ranges::equal(left, right, {}, lower_case, lower_case);
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
        parts.push_back(text.substr(start, text.find(separator, start) - start));
    return parts;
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

// The mixing steps of SplitMix64.
std::uint64_t combined(std::uint64_t first, std::uint64_t second) noexcept {
    std::uint64_t value = (first + 1) * 0x9e3779b97f4a7c15 + second;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

} // namespace hwsplit::opal
