#include "opal/device/device.hpp"

#include "opal/text/text.hpp"

#include <charconv>
#include <optional>
#include <stdexcept>

namespace hwsplit::opal {
namespace {

template <class Number>
bool read_hexadecimal(std::string_view digits, Number& value) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, 16);
    return error == std::errc() && end == digits.end();
}

std::optional<pci_address> read_address(std::string_view text) {
    constexpr std::size_t after_domain = sizeof ":bb:ss.f" - 1;
    if (text.size() != 4 + after_domain && text.size() != 8 + after_domain)
        return std::nullopt;
    const std::string_view rest = text.substr(text.size() - after_domain);
    pci_address address;
    const bool well_formed =
        rest[0] == ':' && rest[3] == ':' && rest[6] == '.' &&
        read_hexadecimal(text.substr(0, text.size() - after_domain), address.domain) &&
        read_hexadecimal(rest.substr(1, 2), address.bus) &&
        read_hexadecimal(rest.substr(4, 2), address.slot) &&
        read_hexadecimal(rest.substr(7, 1), address.function);
    if (!well_formed || address.slot > 0x1f || address.function > 7)
        return std::nullopt;
    return address;
}

} // namespace

device parse_device(std::string_view text) {
    const std::string whole = folded(text);
    const std::size_t slash = whole.find('/');
    const auto address = read_address(std::string_view(whole).substr(0, slash));
    if (!address)
        throw std::invalid_argument(in_quotes(trimmed(text)) +
                                    " is not a device; write its PCI address as 0000:c1:00.0, "
                                    "with / and a tag after it if need be");
    device result{*address};
    if (slash != std::string::npos && slash + 1 < whole.size()) {
        const std::string_view tag = std::string_view(whole).substr(slash + 1);
        tag.copy(result.tag_start.data(), result.tag_start.size());
        result.tag_digest = digest(tag);
    }
    return result;
}

} // namespace hwsplit::opal
