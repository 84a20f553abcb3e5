// Runs each test in a process of its own. CK_RUN_CASE selects one file's tests.
#include "test/support/suite.hpp"

#include <map>

int main() {
    Suite* suite = suite_create("opal");
    std::map<std::string, TCase*> cases;
    for (const test::registered& each : test::all_tests()) {
        TCase*& file = cases[each.suite];
        if (file == nullptr) {
            file = tcase_create(each.suite.c_str());
            tcase_set_timeout(file, 300);
            suite_add_tcase(suite, file);
        }
        tcase_add_test(file, each.body);
    }
    SRunner* runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? 0 : 1;
}
