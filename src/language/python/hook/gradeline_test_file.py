"""The instructor's test file, and the result of each of its tests in any framework."""

from __future__ import annotations

import os
import re
import sys
import traceback
import unittest

import gradeline_wire as wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

    from gradeline_guard import Guard

# What unittest and pytest raise to skip a test, or to expect it to fail.
SKIPS = ("SkipTest", "Skipped", "XFailed")
CONFTEST = "conftest.py"


class BrokenTest(Exception):
    """The test cannot run, whatever the student wrote."""


class TestFile:
    def __init__(self, name: str, folder: str, modules: list[str]) -> None:
        self.taken = {*modules, *sys.modules}
        self.path, self.folder = os.path.abspath(name), folder
        self.content = wire.read_bytes(name)
        self.source = self.content.decode("utf-8", "replace")
        self.module: ModuleType | None = None

    def restore(self) -> None:
        """Undoes whatever the student's top level did to the file, or to the current folder."""
        os.chdir(os.path.dirname(self.path))
        if os.path.lexists(self.path):
            os.remove(self.path)
        with open(self.path, "wb") as file:
            file.write(self.content)

    def load(self) -> ModuleType:
        if not self.module:
            name = os.path.splitext(os.path.basename(self.path))[0]
            module = type(sys)(f"gradeline_{name}" if name in self.taken else name)
            module.__file__ = self.path
            sys.modules[module.__name__] = module
            exec(compile(self.content, self.path, "exec", dont_inherit=True), vars(module))
            self.module = module
        return self.module

    def is_bare(self) -> bool:
        """Whether it uses none of pytest's fixtures and hooks."""
        return not re.search(r"^(def (test\w*\(\s*\w|setup|teardown)|class Test(?!.*TestCase))", self.source, re.M)

    def line_of(self, error: BaseException) -> str | None:
        frames = traceback.walk_tb(error.__traceback__)
        numbers = [number for frame, number in frames if frame.f_code.co_filename == self.path]
        return self.source.split("\n")[numbers[-1] - 1].strip() if numbers else None

    def own_mistake(self, error: BaseException) -> str | None:
        """What is wrong with the file itself, if an error that passed through none of the student's code shows that."""
        if isinstance(error, BrokenTest):
            return str(error)
        if isinstance(error, SyntaxError) and error.filename == self.path:
            return f"line {error.lineno}: {error.msg}"
        if type(error).__name__ == "FixtureLookupError":
            return f"there is no fixture {vars(error).get('argname')}"
        if isinstance(error, OSError) and str(error.filename).startswith("/autograder"):
            return f"only Gradescope has {error.filename}; the program lies in the current folder"
        # After `from lab import *`, an unknown name may be a function that the student did not write.
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        is_here = bool(frames) and frames[-1].f_code.co_filename in (self.path, os.path.abspath(CONFTEST))
        is_misspelt = is_here and isinstance(error, NameError) and "import *" not in self.source
        owner = getattr(error, "obj", None) if isinstance(error, AttributeError) else None
        is_ours = isinstance(owner, unittest.TestCase) or owner in (unittest, sys.modules.get("pytest", unittest))
        # `setUp` may assign a field only if the program has what it needs.
        is_never_set = is_ours and not re.search(rf"\.{getattr(error, 'name', '')}\s*=[^=]", self.source)
        is_misused = isinstance(error, TypeError) and str(error).startswith("TestCase.")
        return f"{type(error).__name__}: {error}" if is_misspelt or is_never_set or is_misused else None


def mark(test: object, name: str, clears: bool = False) -> Any:
    """What a decorator of gradescope-utils has noted on a test's function, which others may have wrapped."""
    while test:
        if name in (notes := getattr(test, "__dict__", {})):
            return notes.pop(name) if clears else notes[name]
        test = getattr(test, "__wrapped__", None)
    return None


class Results:
    """Sends one event for each test, in the order in which they were asked for."""

    def __init__(self, job: dict, file: TestFile, guard: Guard, send: Callable[[dict], None]) -> None:
        self.waiting: list[str] = [request["test"] for request in job["requests"]]
        self.file, self.guard, self.send, self.is_control = file, guard, send, job["load"] == "stand-in"
        # How each row, subtest and fixture of the first waiting test went. None is a pass.
        self.parts: list[tuple[str, BaseException | None]] = []

    def finish(self, test: object = None, has_started: bool = True, line: str | None = None) -> None:
        """Of the first test that is waiting, whose function is `test`."""
        skipped = {row: error for row, error in self.parts if error is not None and self.is_skip(error)}
        errors = [error for _, error in self.parts if error is not None and not self.is_skip(error)]
        score, most = mark(test, "__score__", clears=True), mark(test, "__weight__")
        described = wire.describe(errors[0], self.file.folder) if errors else None
        if described and not described["file"] and (mistake := self.file.own_mistake(errors[0])):
            return self.report({"fault": {"bad-request": mistake}})
        if described and (words := mark(test, "__hide_errors__")):
            described = {"kinds": ["AssertionError"], "message": str(words)}
        elif described:
            line = line or self.file.line_of(errors[0])
        is_scored = score is not None and bool(most)
        result: object = "passed"
        if skipped and (self.is_control or not errors):
            is_partial = any(row not in skipped for row, _ in self.parts)
            reason = wire.short(str(next(iter(skipped.values())))) or "no reason is given"
            result = {"rows-skipped": list(skipped)} if is_partial else {"skipped": reason}
        elif is_scored and score < most:
            result = {"scored": {"score": float(score), "most": float(most), "error": described}}
        elif described and not is_scored:
            result = {"failed": {"error": described, "line": line, "has_started": has_started}}
        earns = score > 0 if is_scored else not errors and len(skipped) < len(self.parts)
        disturbance = self.guard.disturbance() if earns and not self.is_control else None
        return self.report({"tested": {"disturbed": disturbance} if disturbance else result})

    def is_skip(self, error: BaseException) -> bool:
        is_of_kind = any(kind.__name__ in SKIPS for kind in type(error).__mro__)
        return is_of_kind and not wire.describe(error, self.file.folder)["file"]

    def report(self, event: dict) -> None:
        self.waiting.pop(0)
        self.parts = []
        self.send(event)

    def fail(self, error: BaseException, has_started: bool = True, line: str | None = None) -> None:
        self.parts.append(("", error))
        self.finish(None, has_started, line)

    def fail_all(self, error: BaseException) -> None:
        while self.waiting:
            self.fail(error, has_started=False)
