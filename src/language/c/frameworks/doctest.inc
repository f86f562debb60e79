// Follows doctest's implementation in one file, and tells the runner what it finds.
#include <map>
#include <sstream>

#include "runner.h"

namespace gradeline {

static std::map<const doctest::TestCaseData *, int> numbers;

// Releases differ in which of these they have, so none is marked as overriding.
struct Listener : doctest::IReporter {
    explicit Listener(const doctest::ContextOptions &) {}
    void report_query(const doctest::QueryData &) {}
    void test_run_start() {}
    void test_run_end(const doctest::TestRunStats &) {}
    void test_case_reenter(const doctest::TestCaseData &) {}
    void subcase_start(const doctest::SubcaseSignature &) {}
    void subcase_end() {}
    void test_case_skipped(const doctest::TestCaseData &) {}

    void test_case_start(const doctest::TestCaseData &test) { gl_begin(numbers[&test]); }

    void test_case_exception(const doctest::TestCaseException &thrown) {
        gl_note((std::string("An exception was thrown: ") + thrown.error_string.c_str()).c_str(), nullptr, 0);
    }

    void log_assert(const doctest::AssertData &check) {
        if (!check.m_failed || check.m_at & doctest::assertType::is_warn) return;
        std::ostringstream text;
        if (check.m_threw) text << "An exception was thrown: " << check.m_exception.c_str();
        else if (check.m_at & (doctest::assertType::is_throws | doctest::assertType::is_throws_as | doctest::assertType::is_throws_with))
            text << check.m_expr << " should throw an exception, but it threw none.";
        else text << doctest::assertString(check.m_at) << "(" << check.m_expr << ") failed, with: " << check.m_decomp.c_str();
        gl_note(text.str().c_str(), check.m_file, check.m_line);
    }

    void log_message(const doctest::MessageData &message) {
        if (!(message.m_severity & doctest::assertType::is_warn)) gl_note(message.m_string.c_str(), message.m_file, message.m_line);
    }

    void test_case_end(const doctest::CurrentTestCaseStats &stats) {
        using namespace doctest::TestCaseFailureReason;
        bool is_allowed = stats.failure_flags & (ShouldHaveFailedAndDid | CouldHaveFailedAndDid | FailedExactlyNumTimes);
        gl_end(stats.failure_flags && !is_allowed ? GL_FAILED : GL_PASSED);
    }
};

}  // namespace gradeline

char **gl_prepare(char *program) {
    doctest::registerReporter<gradeline::Listener>("gradeline", 0, false);
    // Releases keep their tests in either namespace.
    using namespace doctest;
    using namespace doctest::detail;
    for (const auto &test : getRegisteredTests()) {
        int number = test.m_skip ? -1 : gl_announce(test.m_name, doctest::String(test.m_file).c_str(), test.m_line);
        gradeline::numbers[&test] = number;
        const_cast<doctest::detail::TestCase &>(test).m_skip = number < 0;
    }
    static char *arguments[] = {program, const_cast<char *>("--no-breaks"), nullptr};
    return arguments;
}

int gl_run_all(int count, char **arguments) { return doctest::Context(count, arguments).run(); }
