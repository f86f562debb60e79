"""Collects and runs tests with pytest. All the rows of a parametrised test are one case."""

from __future__ import annotations

import inspect
import os
import unittest

from gradeline_test_file import BrokenTest
from gradeline_unittest import refuse_if_idle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gradeline_test_file import Results, TestFile

# The student's conftest.py and settings files have no say. The instructor's conftest.py comes as a plugin.
OPTIONS = ["--noconftest", "-c", os.devnull, "--rootdir", ".", "-p", "no:cacheprovider", "-q", "-s", "--tb=no"]


def prepare() -> Any:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    return __import__("pytest")


def case_of(item: Any) -> str:
    return ".".join(item.nodeid.partition("[")[0].split("::")[1:])


class Listener:
    """A plugin. Without `results` it only collects."""

    def __init__(self, results: Results | None) -> None:
        self.results = results
        self.items: list[Any] = []
        self.import_error: BaseException | None = None
        self.raised: BaseException | None = None

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        if report.when == "collect":
            self.import_error = call.excinfo.value.__cause__ or call.excinfo.value

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            self.import_error = unittest.SkipTest(report.longrepr[2].replace("Skipped: ", "", 1))

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if self.results:
            by_case: dict[str, list[Any]] = {}
            for item in items:
                by_case.setdefault(case_of(item), []).append(item)
            items.clear()
            for name in self.results.waiting:
                if name not in by_case:
                    break
                items.extend(by_case[name])
        self.items = list(items)

    def pytest_runtest_setup(self, item: Any) -> None:
        instance = getattr(item, "instance", None)
        if isinstance(instance, unittest.TestCase) and (refusal := refuse_if_idle(instance)):
            raise refusal

    def pytest_pyfunc_call(self, pyfuncitem: Any) -> bool | None:
        """Awaits an async test, as the plugin that its author used would."""
        if not inspect.iscoroutinefunction(pyfuncitem.obj):
            return None
        arguments = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
        __import__("asyncio").run(pyfuncitem.obj(**arguments))
        return True

    def pytest_runtest_makereport(self, call: Any) -> None:
        self.raised = call.excinfo and call.excinfo.value

    def pytest_runtest_logreport(self, report: Any) -> None:
        error, self.raised = self.raised, None
        if report.skipped and hasattr(report, "wasxfail") and type(error).__name__ != "XFailed":
            error = unittest.SkipTest("it is marked as an expected failure")
        elif error is None and not report.passed:
            error = unittest.SkipTest("pytest does not count it as passed")
        if self.results and (error is not None or report.when == "call"):
            self.results.parts.append((report.head_line, error))

    def pytest_runtest_logfinish(self) -> None:
        item = self.items.pop(0)
        if self.results and not (self.items and case_of(self.items[0]) == case_of(item)):
            self.results.finish(getattr(item, "function", None))

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        if self.results and self.items and not self.import_error:
            self.results.fail(excinfo.value)

    def main(self, file: TestFile, helpers: list[TestFile], *options: str) -> None:
        try:
            prepare().main([*OPTIONS, *options, file.path], plugins=[self, *(helper.load() for helper in helpers)])
        except BaseException as error:
            self.import_error = error


def collect(file: TestFile, helpers: list[TestFile]) -> dict[str, Any]:
    """A row of each test."""
    listener = Listener(None)
    listener.main(file, helpers, "--collect-only")
    if listener.import_error:
        raise listener.import_error
    return {case_of(item): item for item in listener.items}


def has_its_fixtures(item: Any) -> bool:
    return all(name in item._fixtureinfo.name2fixturedefs for name in item._fixtureinfo.argnames)


def run(file: TestFile, helpers: list[TestFile], results: Results) -> None:
    """Runs at least the first test that is waiting."""
    listener, waiting = Listener(results), len(results.waiting)
    listener.main(file, helpers)
    if listener.import_error:
        results.fail_all(listener.import_error)
    elif len(results.waiting) == waiting:
        results.fail(BrokenTest("pytest does not find it"))
