#include "opal/diagnosis/finding.hpp"

#include "opal/system/environment.hpp"
#include "opal/text/text.hpp"

#include <algorithm>

namespace hwsplit::opal {

std::set<std::string> allowed_codes(std::string_view list) {
    std::set<std::string> codes;
    for (const auto& [source, text] :
         {std::pair{"--allow", list}, {"HWSPLIT_ALLOW", environment("HWSPLIT_ALLOW")}})
        for (const std::string_view typed : entries_of(text)) {
            std::string code = folded(typed);
            std::ranges::replace(code, '_', '-');
            if (std::ranges::contains(finding_code_names, code)) {
                codes.insert(code);
            } else if (!code.empty()) {
                std::string message =
                    in_quotes(typed) + " in " + source + " is not a finding's code; use one of";
                for (const char* name : finding_code_names)
                    message.append(name == finding_code_names.front() ? " " : ", ").append(name);
                throw std::invalid_argument(message);
            }
        }
    return codes;
}

} // namespace hwsplit::opal
