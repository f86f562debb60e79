"""Runs one test of the instructor's file against the student's module, which is already loaded."""

from __future__ import annotations

import os
import sys

import gradeline_wire as wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any


class Outcomes:
    """Listens to pytest."""

    def __init__(self) -> None:
        self.errors: list[BaseException] = []
        self.calls = 0

    def pytest_runtest_call(self) -> None:
        self.calls += 1

    def pytest_exception_interact(self, call: object) -> None:
        error = vars(call)["excinfo"].value
        self.errors.append(error.__cause__ or error)


def with_pytest(file: str, name: str) -> BaseException | None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    outcomes = Outcomes()
    # The student's conftest.py and settings files have no say.
    quiet = ["--noconftest", "-c", os.devnull, "--rootdir", ".", "-p", "no:cacheprovider", "-s", "--tb=no"]
    __import__("pytest").main([*quiet, "::".join([file, *name.split(".")])], plugins=[outcomes])
    if not outcomes.errors and not outcomes.calls:
        raise LookupError("pytest skipped it, or did not find it")
    return outcomes.errors[0] if outcomes.errors else None


def load(file: str) -> ModuleType:
    name = "gradeline_" + os.path.splitext(file)[0]
    if name not in sys.modules:
        module = type(sys)(name)
        module.__file__ = os.path.abspath(file)
        with open(file, "rb") as source:
            exec(compile(source.read(), module.__file__, "exec", dont_inherit=True), vars(module))
        sys.modules[name] = module
    return sys.modules[name]


def with_unittest(file: str, name: str) -> BaseException | None:
    import unittest

    errors: list[BaseException] = []

    class Result(unittest.TestResult):
        def _exc_info_to_string(self, info: tuple, test: object) -> str:
            errors.append(info[1])
            return ""

    try:
        group, _, method = name.rpartition(".")
        owner: Any = getattr(load(file), group) if group else load(file)
        if not (isinstance(owner, type) and issubclass(owner, unittest.TestCase)):
            test = getattr(owner() if group else owner, method)
            if test.__code__.co_argcount > bool(group):
                return with_pytest(file, name)
            test()
            return None
    except BaseException as error:
        return error
    result = Result()
    unittest.TestSuite([owner(method)]).run(result)
    if result.skipped:
        raise LookupError("it is skipped")
    return None if result.wasSuccessful() else errors[0] if errors else AssertionError("it should have failed")


def run(student: ModuleType, folder: str, file: str, name: str, modules: list[str], pytest: int) -> dict[str, object]:
    sys.modules.update(dict.fromkeys(modules, student))
    try:
        error = with_pytest(file, name) if pytest else with_unittest(file, name)
    except (LookupError, ImportError) as problem:
        return {"broken": str(problem)}
    if error is None:
        return {"passed": None}
    path = os.path.abspath(file)
    if isinstance(error, SyntaxError) and error.filename == path:
        return {"broken": f"line {error.lineno}: {error.msg}"}
    if isinstance(error, ModuleNotFoundError) and error.name == "pytest":
        return {"broken": str(error)}
    line, trace = "", error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == path:
            line = __import__("linecache").getline(path, trace.tb_lineno).strip()
        trace = trace.tb_next
    described = wire.describe(error, folder)
    if str(described["file"]).endswith(file):
        described["file"] = None
    return {"failed": [described, line]}
