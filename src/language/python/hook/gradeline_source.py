"""What a line of the student's says: its statement, and the variables that it uses."""

from __future__ import annotations

import _ast
import os
import sys

import gradeline_wire as wire
from gradeline_load import SCOPES, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

MOST_VALUES = 4
MOST_VALUE_TEXT = 60
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
UNKNOWN = object()


def cached(function: Callable[..., list[Any]]) -> Callable[..., list[Any]]:
    """A line in a loop is looked at in each round. Importing `functools` would take longer than a replay."""
    known: dict[tuple, list[Any]] = {}
    return lambda *given: known[given] if given in known else known.setdefault(given, function(*given))


@cached
def statements(path: str) -> list[Any]:
    """Outer ones come before those inside them."""
    found: list[Any] = []
    waiting = [compile(wire.read_bytes(path), path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)]
    while waiting:
        node = waiting.pop()
        found += [node] if isinstance(node, _ast.stmt) else []
        waiting += reversed([part for name in node._fields if name in BLOCKS for part in getattr(node, name)])
    return found


@cached
def statements_around(path: str, number: int) -> list[Any]:
    return [node for node in statements(path) if node.lineno <= number <= node.end_lineno]


@cached
def assignments_in(path: str, function: Any, name: str) -> list[Any]:
    body = function.body if function else [node for node in statements(path) if node.col_offset == 0]
    assignments = [node for part in body for node in walk(part, SCOPES) if isinstance(node, _ast.Assign)]
    return [node for node in assignments if any(getattr(target, "id", "") == name for target in node.targets)]


@cached
def own_parts(statement: Any) -> list[Any]:
    """Its nodes, without the statements in its blocks."""
    fields = [getattr(statement, name, None) for name in statement._fields if name not in BLOCKS]
    children = [child for field in fields for child in (field if isinstance(field, list) else [field])]
    return [node for child in children if isinstance(child, _ast.AST) for node in walk(child)]


class Line:
    """A statement, in a frame that is running it."""

    def __init__(self, frame: FrameType, number: int) -> None:
        self.frame, self.path = frame, frame.f_code.co_filename
        self.around = statements_around(self.path, number)
        self.statement = self.around[-1] if self.around else None
        self.number: int = self.statement.lineno if self.statement else number
        self.nodes = own_parts(self.statement) if self.statement else []
        self.callees = [node.func for node in self.nodes if isinstance(node, _ast.Call)]
        self.names = {**frame.f_globals, **frame.f_locals}

    def value(self, node: Any) -> Any:
        """Of a constant, a name or a field. Nothing of the student's is run for it."""
        if isinstance(node, _ast.Constant):
            return node.value
        if isinstance(node, _ast.Name):
            return self.names.get(node.id, UNKNOWN)
        if isinstance(node, _ast.Attribute) and not isinstance(owner := self.value(node.value), type(sys)):
            return getattr(owner, "__dict__", {}).get(node.attr, UNKNOWN)
        return UNKNOWN

    def guards(self) -> list[Any]:
        """The `if` statements and loops around it in its function, innermost first."""
        inside = self.around[self.around.index(self.function()) :] if self.function() else self.around
        return [node for node in reversed(inside[:-1]) if isinstance(node, (_ast.If, _ast.While, _ast.For))]

    def is_in_handler(self) -> bool:
        handlers = [part for node in self.around for part in getattr(node, "handlers", [])]
        return any(part.lineno <= self.number <= part.end_lineno for part in handlers)

    def values(self, nodes: list[Any] | None = None) -> list[list[str]]:
        """The name and the value of the first few variables that it reads."""
        shown: dict[str, str] = {}
        is_update = isinstance(self.statement, _ast.AugAssign)
        for node in self.nodes if nodes is None else nodes:
            is_read = isinstance(node, (_ast.Name, _ast.Attribute)) and (is_update or isinstance(node.ctx, _ast.Load))
            value = self.value(node) if is_read and len(shown) < MOST_VALUES else UNKNOWN
            if type(value).__module__ == "builtins" and type(value).__repr__ is not object.__repr__:
                text = brief(value)
                if not text.startswith("<") and " at 0x" not in text and spelt(node) != "__name__":
                    shown[spelt(node)] = text
        return [[name, text] for name, text in shown.items()]

    def deciding_values(self) -> list[list[str]]:
        """Its own, or for a line such as `return True`, those of the conditions above it, or the parameters."""
        deciding = self.values() or self.values([node for guard in self.guards() for node in own_parts(guard)])
        if deciding or not isinstance(self.statement, _ast.Return):
            return deciding
        code = self.frame.f_code
        return self.values([_ast.Name(name, _ast.Load()) for name in code.co_varnames[: code.co_argcount]])

    def function(self) -> Any:
        """The definition that it is in, or None."""
        return next((node for node in reversed(self.around[:-1]) if isinstance(node, SCOPES)), None)

    def assignments(self, name: str) -> list[Any]:
        """Those to this name in the same function, or at the top level."""
        return assignments_in(self.path, self.function(), name)

    def report(self, at: str, folder: str, insight: object = None) -> None:
        file = os.path.relpath(self.path, folder).replace(os.sep, "/")
        values = self.deciding_values() if at in ("printed", "returned") else self.values()
        trace = {"at": at, "file": file, "line": self.number, "values": values, "insight": insight}
        trace["function"] = self.frame.f_code.co_name
        wire.notify(wire.encode({"traced": trace}))


def spelt(node: Any) -> str:
    if isinstance(node, _ast.Attribute):
        return f"{spelt(node.value)}.{node.attr}"
    return str(getattr(node, "id", "..."))


def brief(value: object) -> str:
    try:
        text = repr(value[:MOST_VALUE_TEXT] if isinstance(value, (list, tuple, str)) else value)
    except Exception:
        return "<>"  # It is too large, or holds an object that cannot print itself.
    return text if len(text) <= MOST_VALUE_TEXT else text[:MOST_VALUE_TEXT] + "..."
