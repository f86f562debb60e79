// Follows GoogleTest's headers, or its implementation, and tells the runner what it finds.
#include <map>
#include <string>

#include "runner.h"

namespace gradeline {

static std::map<const testing::TestInfo *, int> numbers;

// `Rows/Suite.test/3` and `Suite/1.test` are rows of `Suite.test`.
static std::string case_name(const testing::TestInfo &test) {
    std::string suite = test.test_case_name(), name = test.name();
    if (test.type_param()) suite = suite.substr(0, suite.rfind('/'));
    if (test.type_param() || test.value_param()) suite = suite.substr(suite.rfind('/') + 1);
    return suite + "." + name.substr(0, test.value_param() ? name.find('/') : name.size());
}

struct Listener : testing::EmptyTestEventListener {
    bool is_in_test = false, has_failed_suite = false;

    // What happens while a suite is set up is the doing of its first test.
    void OnTestCaseStart(const testing::TestCase &suite) override {
        has_failed_suite = false;
        for (int index = 0; index < suite.total_test_count(); index++)
            if (suite.GetTestInfo(index)->should_run()) return gl_enter(numbers[suite.GetTestInfo(index)]);
    }

    void OnTestStart(const testing::TestInfo &test) override {
        is_in_test = true;
        gl_begin(numbers[&test]);
    }

    // GoogleTest holds its lock meanwhile, so this must not ask it anything.
    void OnTestPartResult(const testing::TestPartResult &part) override {
        if (part.passed()) return;
        has_failed_suite |= part.failed() && !is_in_test;
        gl_note(part.summary(), part.file_name() ? part.file_name() : "", part.line_number());
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        is_in_test = false;
        gl_end(test.result()->Failed() || has_failed_suite ? GL_FAILED : test.result()->Passed() ? GL_PASSED : GL_SKIPPED);
    }
};

}  // namespace gradeline

extern "C" int __real__ZN7testing8UnitTest3RunEv(testing::UnitTest *all);

// The linker sends RUN_ALL_TESTS() here. Only now are the rows of parametrised tests known.
extern "C" int __wrap__ZN7testing8UnitTest3RunEv(testing::UnitTest *all) {
    if (gl_is_passive()) return __real__ZN7testing8UnitTest3RunEv(all);
    std::string filter = "none.none";
    for (int outer = 0; outer < all->total_test_case_count(); outer++) {
        const testing::TestCase &suite = *all->GetTestCase(outer);
        for (int inner = 0; inner < suite.total_test_count(); inner++) {
            const testing::TestInfo &test = *suite.GetTestInfo(inner);
            std::string name = std::string(suite.name()) + "." + test.name();
            bool is_disabled = name.find("DISABLED_") == 0 || name.find(".DISABLED_") != name.npos || name.find("/DISABLED_") != name.npos;
            int number = is_disabled ? -1 : gl_announce(gradeline::case_name(test).c_str(), test.file(), test.line());
            gradeline::numbers[&test] = number;
            if (number >= 0) filter += ":" + name;
        }
    }
    testing::GTEST_FLAG(filter) = filter;
    all->listeners().Append(new gradeline::Listener);
    return __real__ZN7testing8UnitTest3RunEv(all);
}

char **gl_prepare(char *program) {
    static char *arguments[] = {program, nullptr};
    return arguments;
}

int gl_run_all(int count, char **arguments) {
#ifdef MOCK_METHOD0
    testing::InitGoogleMock(&count, arguments);
#else
    testing::InitGoogleTest(&count, arguments);
#endif
    return __wrap__ZN7testing8UnitTest3RunEv(testing::UnitTest::GetInstance());
}
