"""Loads the student's file as a module, even if its top level asks for input or exits.

A bare `except` can swallow anything that we raise from `input`. So we never return from it: the rest of
the loading, and all that follows, happens inside that call.
"""

from __future__ import annotations

import _ast
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType, FrameType
    from typing import NoReturn

    from gradeline_program import Program

IMPORTS = (_ast.Import, _ast.ImportFrom)
DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef, *IMPORTS)
ASSIGNMENTS = (_ast.Assign, _ast.AnnAssign)
SCOPES = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef, _ast.Lambda)
READERS = {"input", "getpass", "stdin", "read", "open"}


def walk(node: _ast.AST, skipped: tuple[type, ...] = ()) -> Iterator[_ast.AST]:
    """The node and all below it, without the time that importing `ast` takes."""
    yield node
    for field in () if isinstance(node, skipped) else node._fields:
        value = getattr(node, field, None)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, _ast.AST):
                yield from walk(child, skipped)


def names_in(statement: _ast.AST, context: type) -> set[str]:
    """The global names that a statement reads, or those that it assigns."""
    nodes = walk(statement, SCOPES)
    return {node.id for node in nodes if isinstance(node, _ast.Name) and isinstance(node.ctx, context)}


class Keyboard:
    """Stands in for `sys.stdin`, to tell the loader of the first read."""

    def __init__(self, before_read: Callable[[], None]) -> None:
        self.real, self.before_read = sys.stdin, before_read

    def __getattr__(self, name: str) -> object:
        if name.startswith("read") or name == "buffer":
            self.before_read()
        return getattr(self.real, name)

    def __iter__(self) -> Iterator[str]:
        self.before_read()
        return iter(self.real)


class Loader:
    def __init__(self, program: Program, then: Callable[[dict[str, object], BaseException | None], NoReturn]) -> None:
        self.program, self.path, self.then = program, program.path, then
        name = os.path.splitext(os.path.basename(self.path))[0]
        module = sys.modules[name] = type(sys)(name)
        module.__file__ = self.path
        self.names = vars(module)
        self.loading = True
        self.real_input = builtins.input
        self.remaining: list[_ast.stmt] | None = None
        # What the statements that were begun or skipped would have assigned.
        self.unfinished: set[str] = set()
        self.definitions_only = False

    def load(self, definitions_only: bool) -> NoReturn:
        """`definitions_only` is for a top level that gets stuck in a way that we cannot see from here."""
        vars(builtins)["input"] = self.input
        vars(sys)["stdin"] = Keyboard(self.before_read)
        try:
            code = self.program.code()
            if definitions_only:
                self.definitions_only = True
                self.resume(0)
            exec(code, self.names)
        except SystemExit as stop:
            trace = stop.__traceback__ and stop.__traceback__.tb_next
            self.resume(trace.tb_lineno if trace else 0)
        except BaseException as error:
            self.finish(error)
        self.finish(None)

    def input(self, prompt: object = "", /) -> str:
        self.before_read()
        return self.real_input(prompt)

    def before_read(self) -> None:
        if not self.loading:
            return
        frame: FrameType | None = sys._getframe()
        while frame and not (frame.f_globals is self.names and frame.f_code.co_name == "<module>"):
            frame = frame.f_back
        self.resume(frame.f_lineno if frame else 0)

    def resume(self, line: int) -> NoReturn:
        """Runs the statements after this line that need no input. An import that was cut short is tried once more."""
        if self.remaining is None:
            tree = compile(self.program.source, self.path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
            assert isinstance(tree, _ast.Module)
            self.remaining = []
            for statement in tree.body:
                if statement.lineno > line or (isinstance(statement, IMPORTS) and statement.lineno == line):
                    self.remaining.append(statement)
                else:
                    self.unfinished |= names_in(statement, _ast.Store)
        while self.remaining:
            statement = self.remaining.pop(0)
            assigned = names_in(statement, _ast.Store)
            lacking = (names_in(statement, _ast.Load) & self.unfinished) - assigned - set(self.names)
            self.unfinished |= assigned
            try:
                code = compile(_ast.Module([statement], []), self.path, "exec", dont_inherit=True)
                if isinstance(statement, DEFINITIONS) or not (lacking or self.may_get_stuck(statement, code)):
                    exec(code, self.names)
            except BaseException:
                continue  # It needed something from a line that was skipped.
        self.finish(None)

    def may_get_stuck(self, statement: _ast.stmt, code: CodeType) -> bool:
        def is_own(name: str) -> bool:
            return getattr(self.names.get(name), "__module__", None) == self.names["__name__"]

        is_risky = not isinstance(statement, ASSIGNMENTS) or any(
            name in READERS or is_own(name) for name in code.co_names
        )
        return self.definitions_only and is_risky

    def finish(self, error: BaseException | None) -> NoReturn:
        self.loading = False
        builtins.input, sys.stdin = self.real_input, sys.__stdin__
        self.then(self.names, error)
