#include "test/support/suite.hpp"

#include <cstdio>
#include <cstdlib>

namespace test {

std::vector<registered>& all_tests() {
    static std::vector<registered> tests;
    return tests;
}

bool enrol(const char* file, const TTest* body) noexcept {
    std::string suite = file;
    suite.erase(0, suite.rfind('/') + 1).erase(suite.rfind('.'));
    all_tests().push_back({suite, body});
    return true;
}

void skip(const char* reason) {
    std::printf("skipped %s: %s\n", tcase_name(), reason);
    std::fflush(stdout);
}

long setting(const char* name, long otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::strtol(value, nullptr, 10) : otherwise;
}

void expect(bool holds, const char* file, int line, const std::string& claim) {
    if (!holds)
        _ck_assert_failed(file, line, "Failed", "%.3000s", claim.c_str());
}

} // namespace test
