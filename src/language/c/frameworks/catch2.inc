// Follows Catch2's headers, or its implementation, and tells the runner what it finds.
#include <map>
#include <string>

#include "runner.h"

#ifndef CATCH_VERSION_MAJOR
#define CATCH_VERSION_MAJOR 1
#endif

namespace gradeline {

#if CATCH_VERSION_MAJOR >= 3
typedef Catch::EventListenerBase Base;

static std::vector<Catch::TestCaseInfo *> all_tests() {
    std::vector<Catch::TestCaseInfo *> all;
    for (const auto &test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests())
        all.push_back(const_cast<Catch::TestCaseInfo *>(&test.getTestCaseInfo()));
    return all;
}

static void hide(Catch::TestCaseInfo &test) { test.properties = Catch::TestCaseProperties(int(test.properties) | int(Catch::TestCaseProperties::IsHidden)); }
#else
typedef Catch::TestEventListenerBase Base;

static std::vector<Catch::TestCaseInfo *> all_tests() {
    std::vector<Catch::TestCaseInfo *> all;
    for (const auto &test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) all.push_back(const_cast<Catch::TestCase *>(&test));
    return all;
}

// Early releases go by the tag.
static void hide(Catch::TestCaseInfo &test) {
    test.properties = Catch::TestCaseInfo::SpecialProperties(test.properties | Catch::TestCaseInfo::IsHidden);
    test.lcaseTags.insert(test.lcaseTags.end(), ".");
}
#endif

static std::map<std::pair<std::string, std::size_t>, int> numbers;

// Only newer releases can skip a test.
template <class Counts> static auto is_skipped(const Counts &counts, int) -> decltype(counts.skipped > 0) { return counts.skipped > 0 && counts.passed == 0; }
template <class Counts> static bool is_skipped(const Counts &, long) { return false; }

static std::string describe(const Catch::AssertionResult &result) {
    std::string message(result.getMessage());
    switch (result.getResultType()) {
    case Catch::ResultWas::ThrewException: return "An exception was thrown: " + message;
    case Catch::ResultWas::DidntThrowException: return result.getExpression() + " should throw an exception, but it threw none.";
    case Catch::ResultWas::ExpressionFailed: return result.getExpressionInMacro() + " failed, with: " + result.getExpandedExpression();
    default: return message;
    }
}

struct Listener : Base {
    using Base::Base;
    // What `assertionEnded` gives differs between releases.
    typedef decltype(std::declval<Base &>().assertionEnded(std::declval<Catch::AssertionStats>())) Handled;

    void testCaseStarting(const Catch::TestCaseInfo &test) override { gl_begin(numbers[{test.name, test.lineInfo.line}]); }

    Handled assertionEnded(const Catch::AssertionStats &stats) override {
        const Catch::AssertionResult &result = stats.assertionResult;
        if (!result.isOk()) gl_note(describe(result).c_str(), std::string(result.getSourceInfo().file).c_str(), result.getSourceInfo().line);
        return Handled(true);
    }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        gl_end(stats.totals.testCases.failed ? GL_FAILED : is_skipped(stats.totals.assertions, 0) ? GL_SKIPPED : GL_PASSED);
    }
};

CATCH_REGISTER_LISTENER(Listener)

}  // namespace gradeline

#ifdef GL_USES_LIBRARY
// A crash is gradeline's to report. The library was built with a handler of its own, which these replace.
void Catch::FatalConditionHandler::engage_platform() {}
void Catch::FatalConditionHandler::disengage_platform() noexcept {}
#endif

char **gl_prepare(char *program) {
    for (Catch::TestCaseInfo *test : gradeline::all_tests()) {
        int number = test->isHidden() ? -1 : gl_announce(test->name.c_str(), std::string(test->lineInfo.file).c_str(), test->lineInfo.line);
        if (number < 0) gradeline::hide(*test);
        else gradeline::numbers[{test->name, test->lineInfo.line}] = number;
    }
    // Newer releases would shuffle the tests, by a seed from the machine.
    static const char *arguments[] = {program, "--order", "decl", CATCH_VERSION_MAJOR >= 3 ? "--rng-seed" : nullptr, "1", nullptr};
    return const_cast<char **>(arguments);
}

int gl_run_all(int count, char **arguments) { return Catch::Session().run(count, arguments); }
