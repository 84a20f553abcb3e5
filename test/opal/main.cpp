// Runs each test in a process of its own. CK_RUN_CASE selects one file's tests.
#include "test/support/suite.hpp"

#include <cstdio>
#include <cstdlib>

int main() {
    const char* selected = std::getenv("CK_RUN_CASE");
    int passed = 0, failed = 0, skipped = 0;
    for (const test::registered& one : test::all_tests()) {
        if (selected != nullptr && one.suite != selected)
            continue;
        if (!test::run(one, CK_FORK_GETENV)) {
            ++failed;
            continue;
        }
        const std::string reason = test::skip_reason();
        test::print_outcome(one, reason);
        ++(reason.empty() ? passed : skipped);
    }
    std::printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    return failed == 0 && passed + skipped > 0 ? 0 : 1;
}
