"""Collects and runs tests with `unittest`."""

from __future__ import annotations

import inspect
import unittest

from gradeline_test_file import BrokenTest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import ModuleType
    from typing import Any

    from gradeline_test_file import Results, TestFile


def flatten(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def collect(module: ModuleType) -> dict[str, unittest.TestCase]:
    tests = {}
    for test in flatten(unittest.TestLoader().loadTestsFromModule(module)):
        if type(test).__name__ == "_FailedTest":
            raise vars(test)["_exception"]
        # `load_tests` may add a class several times.
        name = test.id()[len(module.__name__) + 1 :] if test.id().startswith(module.__name__ + ".") else test.id()
        while name in tests:
            name += "+"
        tests[name] = test
    return tests


def function_of(test: unittest.TestCase) -> Any:
    return getattr(test, "_testFunc", None) or getattr(test, test._testMethodName)


def refuse_if_idle(test: unittest.TestCase) -> BrokenTest | None:
    """`unittest` passes such a test without running its body."""
    method, is_awaited = function_of(test), hasattr(test, "asyncSetUp")
    is_idle = inspect.isgeneratorfunction(method) or (inspect.iscoroutinefunction(method) and not is_awaited)
    return BrokenTest("it is async or has `yield` in it, so unittest never runs it") if is_idle else None


class Suite(unittest.TestSuite):
    def _handleModuleFixture(self, test: unittest.TestCase, result: Any) -> None:
        """By now the last test's class has been torn down, and this one's has not been set up."""
        result.turn_to(test)
        super()._handleModuleFixture(test, result)  # type: ignore[misc]


class Listener(unittest.TestResult):
    def __init__(self, results: Results) -> None:
        super().__init__()
        self.results = results
        self.test: unittest.TestCase | None = None
        self.last_error: BaseException = BrokenTest("unittest did not run it")

    def turn_to(self, test: unittest.TestCase | None) -> None:
        if self.test:
            # Where `setUpClass` fails, no test of the class starts.
            self.results.parts = self.results.parts or [("", self.last_error)]
            self.results.finish(function_of(self.test))
        self.test = test

    def note(self, part: Any, error: BaseException | None) -> None:
        self.results.parts.append((part.id(), error))
        self.last_error = self.last_error if error is None else error

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.note(test, refuse_if_idle(test))

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.note(test, err[1])

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        self.note(subtest, err and err[1])

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.note(test, unittest.SkipTest(reason))

    def addUnexpectedSuccess(self, test: unittest.TestCase, err: Any = None) -> None:
        self.addSkip(test, "it is marked as an expected failure")

    addExpectedFailure = addUnexpectedSuccess


def run(file: TestFile, results: Results) -> None:
    """Runs at least the first test that is waiting."""
    try:
        found = collect(module := file.load())
    except BaseException as error:
        results.fail_all(error)
        return
    tests = []
    for name in results.waiting:
        function: Any = getattr(module, name, None)
        # Without pytest, a file of bare functions can still run.
        if name not in found and not (inspect.isfunction(function) and file.is_bare()):
            break
        tests.append(found.get(name) or unittest.FunctionTestCase(function))
    if not tests:
        results.fail(BrokenTest("unittest does not find it. If it is written for pytest, install that"))
        return
    listener = Listener(results)
    try:
        Suite(tests).run(listener)
    except BaseException as interrupt:
        results.parts.append(("", interrupt))
    listener.turn_to(None)
