"""Collects and runs tests with `unittest`. Where pytest is not installed, plain test functions run this way too."""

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

PYTEST_HOOKS = ("setup", "setup_method", "setup_class", "setup_function", "setup_module")


def flatten(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def plain_tests(module: ModuleType) -> dict[str, tuple[type | None, str]]:
    """The tests that are in no TestCase, each with its class and its name. A class that others extend is a mixin."""
    tests: dict[str, tuple[type | None, str]] = {}
    for name, member in vars(module).items():
        if getattr(member, "__module__", None) != module.__name__:
            continue
        if inspect.isfunction(member) and name.startswith("test"):
            tests[name] = (None, name)
        elif isinstance(member, type) and not issubclass(member, unittest.TestCase) and not member.__subclasses__():
            methods = [name for name in dir(member) if name.startswith("test") and callable(getattr(member, name))]
            tests.update({f"{name}.{method}": (member, method) for method in methods})
    return tests


def as_test_case(module: ModuleType, owner: type | None, name: str) -> unittest.TestCase:
    def test() -> None:
        function = getattr(owner() if owner else module, name)
        has_hooks = any(hasattr(place, hook) for place in (owner, module) for hook in PYTEST_HOOKS)
        if has_hooks or inspect.signature(function).parameters:
            raise ModuleNotFoundError("No module named 'pytest'", name="pytest")
        if inspect.isgeneratorfunction(function):
            raise BrokenTest("it has `yield` in it, so its body never runs")
        if inspect.iscoroutine(result := function()):
            __import__("asyncio").run(result)

    return unittest.FunctionTestCase(test)


def collect(module: ModuleType) -> dict[str, unittest.TestCase]:
    tests = {}
    for test in flatten(unittest.TestLoader().loadTestsFromModule(module)):
        if type(test).__name__ == "_FailedTest":
            raise vars(test)["_exception"]
        # `load_tests` may add a class several times.
        name = test.id()[len(module.__name__) + 1 :] if test.id().startswith(module.__name__) else test.id()
        while name in tests:
            name += "+"
        tests[name] = test
    tests.update({name: as_test_case(module, *place) for name, place in plain_tests(module).items()})
    return tests


def never_runs(test: unittest.TestCase) -> bool:
    """`unittest` passes such a test without running its body."""
    method = getattr(test, test._testMethodName)
    is_awaited = hasattr(test, "asyncSetUp")
    return inspect.isgeneratorfunction(method) or (inspect.iscoroutinefunction(method) and not is_awaited)


class Listener(unittest.TestResult):
    def __init__(self, tests: list[unittest.TestCase], results: Results) -> None:
        super().__init__()
        self.tests, self.results = tests, results
        self.error: BaseException | None = None
        self.has_passed = False

    def startTest(self, test: unittest.TestCase) -> None:
        while self.tests[0] is not test:
            self.pass_over()
        self.error = (
            BrokenTest("it is async or has `yield` in it, so unittest never runs it") if never_runs(test) else None
        )

    def stopTest(self, test: unittest.TestCase) -> None:
        # An interrupt passes through here on its way out, before any outcome is known.
        # The last test waits for `tearDownClass`, which may still fail it.
        if len(self.tests) > 1:
            if self.error or self.has_passed:
                self.finish(self.error)
            self.error, self.has_passed = None, False

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.has_passed = True

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.error = self.error or err[1]

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.error = self.error or unittest.SkipTest(reason)

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.addUnexpectedSuccess(test)

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.addSkip(test, "it is marked as an expected failure")

    def pass_over(self) -> None:
        """The last test, or one that never started, as `setUpClass` failed."""
        self.finish(self.error or (None if self.has_passed else BrokenTest("unittest did not run it")))

    def finish(self, error: BaseException | None) -> None:
        self.tests.pop(0)
        self.results.finish(error)


def run(file: TestFile, results: Results) -> None:
    """Runs the first test that is waiting, and those of its class that follow."""
    try:
        found = collect(file.load())
    except BaseException as error:
        results.fail_all(error)
        return
    tests: list[unittest.TestCase] = []
    for name in results.waiting:
        if name not in found or (tests and type(found[name]) is not type(tests[0])):
            break
        tests.append(found[name])
    if not tests:
        results.finish(BrokenTest("unittest does not find it"))
        return
    listener = Listener(list(tests), results)
    try:
        unittest.TestSuite(tests).run(listener)
    except BaseException as interrupt:
        if listener.tests:
            results.finish(interrupt)
        return
    while listener.tests:
        listener.pass_over()
