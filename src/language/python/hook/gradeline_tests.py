"""Lists or runs the tests of the instructor's file, with the framework that the file is written for."""

from __future__ import annotations

import importlib.util
import sys

import gradeline_pytest
import gradeline_unittest
from gradeline_guard import Guard
from gradeline_test_file import Results, TestFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class StandIn:
    """Has every attribute and can be called, so that a test file can be imported without any student's program."""

    def __getattr__(self, name: str) -> StandIn:
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return StandIn()

    def __call__(self, *args: object, **named: object) -> StandIn:
        return StandIn()

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return ()


class Session:
    """Made before the student's file is loaded, so that it sees the test file and the framework untouched."""

    def __init__(self, settings: dict, folder: str) -> None:
        self.file = TestFile(settings["name"], folder)
        self.modules: list[str] = settings["modules"]
        self.has_pytest = importlib.util.find_spec("pytest") is not None
        is_plain = "pytest" in self.file.source or "unittest" not in self.file.source
        self.framework = settings["framework"] or ("pytest" if is_plain and self.has_pytest else "unittest")
        if self.framework == "pytest":
            gradeline_pytest.prepare()
        self.guard = Guard(folder)

    def answer(self, requests: list, program: Any, send: Callable[[dict], None]) -> None:
        """`program` is None if the tests are to get a stand-in."""
        program = program or StandIn()
        for name in self.modules:
            sys.modules[name] = program
        self.guard.look_after_loading()
        self.file.restore()
        if requests == ["list-tests"]:
            send(self.list_tests())
            return
        results = Results([request["test"] for request in requests], self.file, self.guard, send)
        # A program that raises KeyboardInterrupt ends the framework's run, which then starts again with the next test.
        while results.waiting:
            (gradeline_pytest if self.framework == "pytest" else gradeline_unittest).run(self.file, results)

    def list_tests(self) -> dict:
        try:
            module = self.import_whatever_is_missing()
            tests = list(gradeline_unittest.collect(module))
            if self.has_pytest and ("pytest" in self.file.source or gradeline_unittest.plain_tests(module)):
                collected = gradeline_pytest.collect(self.file)
                if collected:
                    return {"listed": {"framework": "pytest", "tests": collected}}
            return {"listed": {"framework": "unittest", "tests": tests}}
        except BaseException as error:
            return {"fault": {"bad-request": repr(error)}}

    def import_whatever_is_missing(self) -> Any:
        """A missing module may be another of the student's. If it is not, running the tests will say so."""
        while True:
            try:
                return self.file.load()
            except ModuleNotFoundError as error:
                if not error.name or error.name in sys.modules:
                    raise
                stand_in: Any = StandIn()
                sys.modules[error.name] = stand_in
