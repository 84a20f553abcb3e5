#include "test/support/suite.hpp"

#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

namespace test {
namespace {

constexpr std::size_t reason_size = 512;

// Shared memory, since a test may run in a child process.
char* const shared_reason = static_cast<char*>(
    mmap(nullptr, reason_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));

} // namespace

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
    std::snprintf(shared_reason, reason_size, "%s", *reason != '\0' ? reason : "no reason given");
}

bool run(const registered& one, fork_status forking) {
    *shared_reason = '\0';
    TCase* only = tcase_create(one.suite.c_str());
    tcase_set_timeout(only, 300);
    tcase_add_test(only, one.body);
    Suite* suite = suite_create(one.suite.c_str());
    suite_add_tcase(suite, only);
    SRunner* runner = srunner_create(suite);
    srunner_set_fork_status(runner, forking);
    srunner_run_all(runner, CK_SILENT);
    if (srunner_ntests_run(runner) == 0)
        skip("a CK_ variable leaves it out");
    const bool passed = srunner_ntests_failed(runner) == 0;
    if (!passed) {
        srunner_print(runner, CK_NORMAL);
        std::printf("not ok %s: %s\n", one.suite.c_str(), one.body->name);
        std::fflush(stdout);
    }
    srunner_free(runner);
    return passed;
}

std::string skip_reason() {
    return shared_reason;
}

void print_outcome(const registered& one, const std::string& reason_for_skip) {
    if (reason_for_skip.empty())
        std::printf("ok %s: %s\n", one.suite.c_str(), one.body->name);
    else
        std::printf("skipped %s: %s\n", one.body->name, reason_for_skip.c_str());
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
