"""Loads the student's file as a module, even if its top level asks for input or exits.

A bare `except` can swallow anything that we raise from `input`. So we never return from it: the rest of
the loading, and all that follows, happens inside that call.
"""

from __future__ import annotations

import _ast
import builtins
import os
import sys

import gradeline_wire as wire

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
FUTURE_ANNOTATIONS = 0x1000000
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


def add_aliases(names: dict[str, object], aliases: list[tuple[str, list[str]]]) -> None:
    """A test file or a setup may import a function by the name that the spec has for it."""
    for name, others in aliases:
        for other in others:
            if other in names:
                names.setdefault(name, names[other])


class StandIn:
    """Has every attribute and can be called, so that code can run without the module that it is written for."""

    def __getattr__(self, name: str) -> StandIn:
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return StandIn()

    def __call__(self, *args: object, **named: object) -> object:
        return StandIn()

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return ()


class Keyboard:
    """Stands in for `sys.stdin`, to tell the loader of the first read."""

    def __init__(self, before_read: Callable[[], None]) -> None:
        self.real, self.before_read = sys.stdin, before_read

    def __getattr__(self, name: str) -> object:
        if name.startswith("read") or name == "buffer":
            self.before_read()
        return getattr(self.real, name)

    def __iter__(self) -> Keyboard:
        return self

    def __next__(self) -> str:
        self.before_read()
        return next(self.real)

    __enter__ = __iter__

    def __exit__(self, *error: object) -> None:
        self.real.close()


class TopLevel:
    """The statements of a file after the line at which it stopped. An import that was cut short is tried once more."""

    def __init__(self, path: str, names: dict[str, object], line: int, within: range | None = None) -> None:
        self.path, self.names = path, names
        tree = compile(wire.read_bytes(path), path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        assert isinstance(tree, _ast.Module)
        futures = [node for node in tree.body if isinstance(node, _ast.ImportFrom) and node.module == "__future__"]
        is_lazy = any(alias.name == "annotations" for node in futures for alias in node.names)
        self.flags = FUTURE_ANNOTATIONS if is_lazy else 0
        tree.body = [statement for statement in tree.body if within is None or statement.lineno in within]
        self.defined = {node.name for node in walk(tree, SCOPES) if isinstance(node, (_ast.FunctionDef, _ast.ClassDef))}
        self.remaining: list[_ast.stmt] = []
        # What the statements that were begun or skipped would have assigned.
        self.unfinished: set[str] = set()
        for statement in tree.body:
            is_constant = isinstance(getattr(statement, "value", None), _ast.Constant)
            if statement.lineno > line or (
                statement.lineno == line and (is_constant or isinstance(statement, IMPORTS))
            ):
                self.remaining.append(statement)
            else:
                self.unfinished |= names_in(statement, _ast.Store)

    def run(self, runs_everything: bool) -> None:
        """Runs definitions and constants. With `runs_everything`, also any other statement that needs no input."""
        while self.remaining:
            statement = self.remaining.pop(0)
            assigned = names_in(statement, _ast.Store)
            lacking = (names_in(statement, _ast.Load) & self.unfinished) - assigned - set(self.names)
            self.unfinished |= assigned
            try:
                code = compile(_ast.Module([statement], []), self.path, "exec", self.flags, dont_inherit=True)
                is_wanted = runs_everything or self.is_constant(statement, code)
                if isinstance(statement, DEFINITIONS) or (is_wanted and not lacking):
                    exec(code, self.names)
            except BaseException:
                continue  # It needed something from a line that was skipped.

    def is_constant(self, statement: _ast.stmt, code: CodeType) -> bool:
        def is_own(name: str) -> bool:
            return getattr(self.names.get(name), "__module__", None) == self.names["__name__"]

        return isinstance(statement, ASSIGNMENTS) and not any(name in READERS or is_own(name) for name in code.co_names)


class Loader:
    def __init__(self, program: Program, folder: str, then: Callable[[BaseException | None], NoReturn]) -> None:
        self.program, self.folder, self.then = program, folder, then
        name = os.path.splitext(os.path.basename(program.path))[0]
        self.module = sys.modules[name] = type(sys)(name)
        self.module.__file__ = program.path
        self.names = vars(self.module)
        self.loading = True
        self.real_input = builtins.input
        self.runs_everything = False
        # The files that were cut short: the one that asked for input first, then those that were importing it.
        self.stopped: list[TopLevel] = []

    def load(self, manner: str) -> NoReturn:
        """`manner` is a `Load` of harness.rs."""
        self.runs_everything = manner == "past-input"
        vars(builtins)["input"] = self.input
        vars(sys)["stdin"] = Keyboard(self.before_read)
        try:
            code = self.program.code()
            if manner == "definitions-only":
                self.resume(0)
            exec(code, self.names)
        except BaseException as error:
            lacks_arguments = isinstance(error, IndexError) and b"argv[" in self.program.source
            if isinstance(error, SystemExit) or lacks_arguments:
                trace = error.__traceback__ and error.__traceback__.tb_next
                self.resume(trace.tb_lineno if trace else 0)
            self.finish(error)
        self.finish(None)

    def input(self, prompt: object = "", /) -> str:
        self.before_read()
        return self.real_input(prompt)

    def before_read(self) -> None:
        if not self.loading:
            return
        frame: FrameType | None = sys._getframe()
        helpers = []
        while frame and not (frame.f_globals is self.names and frame.f_code.co_name == "<module>"):
            file = frame.f_code.co_filename
            is_new = all(file != stopped.path for stopped in self.stopped)
            if frame.f_code.co_name == "<module>" and wire.is_students(file, self.folder) and is_new:
                helpers.append(TopLevel(file, frame.f_globals, frame.f_lineno))
            frame = frame.f_back
        self.resume(frame.f_lineno if frame else 0, *helpers)

    def resume(self, line: int, *helpers: TopLevel) -> NoReturn:
        self.stopped = [*helpers, *(self.stopped or [TopLevel(self.program.path, self.names, line)])]
        for top_level in self.stopped:
            top_level.run(self.runs_everything)
        self.finish(None)

    def has_skipped(self, name: str) -> bool:
        """Whether the program does define this function or class, but in a statement that needed input."""
        return any(name in top_level.defined for top_level in self.stopped[-1:])

    def failure_behind(self, name: str) -> dict[str, object] | None:
        """The exception that kept this one name from being defined, where loading goes on after one."""
        return None

    def finish(self, error: BaseException | None) -> NoReturn:
        self.loading = False
        builtins.input, sys.stdin = self.real_input, sys.__stdin__
        self.then(error)
