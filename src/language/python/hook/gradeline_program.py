"""The student's main file: compiled once, and then run as Python would run it."""

from __future__ import annotations

import _thread
import atexit
import builtins
import os
import sys
from _frozen_importlib_external import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

MOST_BYTES_COMPILED_EARLY = 100_000
# Slow to import, and the same whenever that is done.
IMPORTED_EARLY = {"string", "re", "math", "collections", "typing", "dataclasses", "json", "unittest", "secrets"}
# A program without these words leaves nothing for Python's clearing up to flush or to run.
NEEDS_CLEARING_UP = (b"open", b"__del__", b"yield", b"async", b"stdout", b"stderr", b"weakref")


class Program:
    def __init__(self, path: str) -> None:
        self.path = os.path.abspath(path)
        self.source, self.compiled = b"", None
        self.modules = 0
        if os.path.getsize(path) <= MOST_BYTES_COMPILED_EARLY:
            try:
                self.compiled = self.code()
            except Exception:
                return  # The run itself reports it.

    def early_imports(self) -> set[str]:
        """Only what the top level names, and none if one of the student's files could stand in for a module."""
        own = {os.path.splitext(name)[0] for name in os.listdir()}
        if not self.compiled or not own.isdisjoint(getattr(sys, "stdlib_module_names", own)):
            return set()
        return IMPORTED_EARLY.intersection(self.compiled.co_names)

    def code(self) -> CodeType:
        descriptor = os.open(self.path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        source = os.read(descriptor, os.fstat(descriptor).st_size)
        os.close(descriptor)
        if self.compiled and source == self.source:
            return self.compiled
        self.source = source
        return compile(source, self.path, "exec", dont_inherit=True)

    def become_main(self) -> dict[str, object]:
        main = sys.modules["__main__"] = type(sys)("__main__")
        loader = SourceFileLoader("__main__", self.path)
        vars(main).update(__file__=self.path, __loader__=loader, __builtins__=builtins, __cached__=None, __annotations__={})
        self.modules = len(sys.modules)
        return vars(main)

    def leave_quickly(self, status: object) -> None:
        """Clearing up takes a forked Python longer than most programs take to run. Returns if it could matter."""
        is_plain = status is None or (type(status) is int and 0 <= status < 256)
        is_alone = len(sys.modules) == self.modules and _thread._count() == 0 and atexit._ncallbacks() == 0
        if is_plain and is_alone and not any(word in self.source for word in NEEDS_CLEARING_UP):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status if isinstance(status, int) else 0)
