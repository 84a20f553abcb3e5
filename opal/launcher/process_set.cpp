#include "opal/launcher/process_set.hpp"

#include "opal/text/text.hpp"

namespace hwsplit::opal {

std::optional<std::string> match_process_set(std::string_view name,
                                             std::span<const std::string> sets) {
    const std::string* similar = nullptr;
    int similar_count = 0;
    for (const std::string& set : sets) {
        if (set == trimmed(name))
            return set;
        if (folded(set) == folded(name)) {
            similar = &set;
            ++similar_count;
        }
    }
    return similar_count == 1 ? std::optional(*similar) : std::nullopt;
}

} // namespace hwsplit::opal
