// A test of each outcome, for test/driver.test to count.
#include "test/support/suite.hpp"

TEST(skips_itself) {
    test::skip("it was told to");
}

TEST(passes_after_a_skip) {
    EXPECT(test::skip_reason().empty());
}

TEST(fails_although_it_skipped) {
    test::skip("too late");
    EXPECT(test::skip_reason().empty());
}
