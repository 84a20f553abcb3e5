// Check tests that register themselves. A file is a suite, named after it.
#pragma once

#include <check.h>
// Check's old name for ck_abort_msg collides with the standard library.
#undef fail

#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

namespace test {

struct registered {
    std::string suite;
    const TTest* body;
};

std::vector<registered>& all_tests();
bool enrol(const char* file, const TTest* body) noexcept;

// Makes the running test count as skipped, unless it fails. The caller then returns.
void skip(const char* reason);

// Runs one test, prints a failure if there is one, and says whether there was none.
bool run(const registered& one, fork_status forking);

// Why the last test skipped itself, or nothing if it did not.
std::string skip_reason();

// Prints the line by which test/driver counts a test that did not fail.
void print_outcome(const registered& one, const std::string& reason_for_skip);

// A count from the environment, by which the long runs stretch a test.
long setting(const char* name, long otherwise);

template <class Value>
std::string text_of(const Value& value) {
    std::ostringstream text;
    if constexpr (std::is_enum_v<Value>) {
        text << static_cast<int>(value);
    } else if constexpr (requires { text << value; }) {
        text << value;
    } else if constexpr (requires { value.second; }) {
        text << text_of(value.first) << '=' << text_of(value.second);
    } else {
        for (const auto& element : value)
            text << text_of(element) << ' ';
    }
    return "<" + text.str() + ">";
}

// Unlike Check's assertions, these cost no system call when they hold.
void expect(bool holds, const char* file, int line, const std::string& claim);

template <class Actual, class Expected>
void expect_equal(const Actual& actual, const Expected& expected, const char* file, int line,
                  const char* name) {
    if (!(actual == expected))
        expect(false, file, line, name + (" is " + text_of(actual) + ", not " + text_of(expected)));
}

inline bool contains(const std::string& text, const std::string& part) {
    return text.contains(part);
}

// The text of the exception, or nothing if there was none.
template <class Exception, class Body>
std::string thrown(const Body& body) {
    try {
        body();
    } catch (const Exception& error) {
        return error.what();
    }
    return {};
}

} // namespace test

#define EXPECT(...) ((__VA_ARGS__) ? void() : test::expect(false, __FILE__, __LINE__, #__VA_ARGS__))
#define EXPECT_EQ(actual, ...) test::expect_equal(actual, __VA_ARGS__, __FILE__, __LINE__, #actual)
#define EXPECT_SAYS(text, part)                                                                    \
    test::expect(test::contains(text, part), __FILE__, __LINE__,                                   \
                 test::text_of(text) + " lacks " + test::text_of(part))

#define TEST(name)                                                                                 \
    static void name##_body();                                                                     \
    START_TEST(name) {                                                                             \
        name##_body();                                                                             \
    }                                                                                              \
    END_TEST                                                                                       \
    static const bool name##_enrolled = test::enrol(__FILE__, name);                               \
    static void name##_body()
