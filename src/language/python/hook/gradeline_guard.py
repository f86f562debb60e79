"""Notices the short ways to defeat a test: replacing a part of the framework, or a value that equals anything."""

from __future__ import annotations

import builtins
import sys
import unittest

import gradeline_wire as wire

# A program may replace these for its own ends, and no test is judged by them.
HARMLESS = ("input", "print", "_", "__warningregistry__")


class One:
    def __init__(self) -> None:
        self.one = 1


class Other:
    def __init__(self) -> None:
        self.other = 2


class Guard:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        watched = [builtins, unittest, unittest.TestCase, unittest.TestResult, unittest.TestSuite, unittest.case]
        watched += [sys.modules["pytest"]] if "pytest" in sys.modules else []
        self.before = [(owner, dict(vars(owner))) for owner in watched]
        self.found: str | None = None

    def changes(self) -> list[tuple[str, object]]:
        return [
            (f"{getattr(owner, '__name__', '')}.{name}", vars(owner).get(name))
            for owner, members in self.before
            for name, member in members.items()
            if vars(owner).get(name) is not member and name not in HARMLESS
        ]

    def look_after_loading(self) -> None:
        """Only the student's code has run so far, so any change is its doing."""
        for name, _ in self.changes():
            self.found = f"the program replaces {name}"

    def disturbance(self) -> str | None:
        # By now the test file may have made changes of its own, such as a mock.
        for name, member in self.changes():
            if self.is_students(member) or (".assert" in name and not hasattr(member, "__code__")):
                self.found = f"the program replaces {name}"
        return self.found or self.equals_anything()

    def is_students(self, function: object) -> bool:
        return wire.is_students(getattr(getattr(function, "__code__", None), "co_filename", ""), self.folder)

    def equals_anything(self) -> str | None:
        classes, seen = [object], set()
        while classes:
            kind = classes.pop()
            classes += [child for child in type.__subclasses__(kind) if id(child) not in seen]
            seen.add(id(kind))
            equals = vars(kind).get("__eq__")
            if equals and self.is_students(equals):
                try:
                    if equals(One(), Other()) is True:
                        return f"an object of the program's class {kind.__name__} equals anything"
                except Exception:
                    continue  # It looks at the fields, as it should.
        anything = getattr(sys.modules.get("unittest.mock"), "ANY", None)
        for module in list(sys.modules.values()) if anything is not None else []:
            file = vars(module).get("__file__") if isinstance(module, type(sys)) else None
            if isinstance(file, str) and wire.is_students(file, self.folder) and b"ANY" in wire.read_bytes(file):
                if b"mock" in wire.read_bytes(file):
                    return "the program uses mock.ANY, which equals anything"
        return None
