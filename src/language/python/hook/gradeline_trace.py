"""Watches a replay of a failed case, and reports the line behind each print, return or crash."""

from __future__ import annotations

import _ast
import builtins
import sys

import gradeline_insights as insights
import gradeline_wire as wire
from gradeline_source import Line, brief, own_parts, spelt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, TracebackType
    from typing import Any

MOST_PRINTS = 5_000
IS_GENERATOR = 0x20


def trace_beside_pin(on_call: Callable) -> None:
    """Python has one trace function, and a pinned secret needs it too."""
    pin = sys.gettrace()

    def on_call_of_both(frame: FrameType, event: Any, argument: object) -> Callable | None:
        own, pinning = on_call(frame, event, argument), pin and pin(frame, event, argument)
        if not (own and pinning):
            return own or pinning

        def on_event(*given: Any) -> Callable:
            pinning(*given)
            own(*given)
            return on_event

        frame.f_trace_lines = True
        return on_event

    sys.settrace(on_call_of_both)


class Tracer:
    def __init__(self, folder: str) -> None:
        self.folder, self.prints = folder, 0
        self.is_students: dict[str, bool] = {}
        self.real_input, self.real_print, self.describe = builtins.input, builtins.print, wire.describe
        vars(builtins)["input"] = self.input
        # Every exception that is reported, from a dialog or a call, goes through `describe`.
        vars(wire)["describe"] = self.crashed
        # The last return to each line of the student's: the function's name, its own line, and the value.
        self.returns: dict[tuple[str, int], tuple[str, int, object]] = {}
        # The last exception since the last input.
        self.raised: BaseException | None = None
        self.caught: dict[str, object] | None = None
        sys.setprofile(self.on_event)
        trace_beside_pin(self.on_call)

    def owns(self, frame: FrameType) -> bool:
        file = frame.f_code.co_filename
        if file not in self.is_students:
            self.is_students[file] = wire.is_students(file, self.folder)
        return self.is_students[file]

    def own_frames(self, frame: FrameType | None) -> list[FrameType]:
        """Innermost first."""
        frames = []
        while frame:
            frames += [frame] if self.owns(frame) else []
            frame = frame.f_back
        return frames

    def on_call(self, frame: FrameType, event: str, argument: object) -> Callable | None:
        frame.f_trace_lines = False
        if frame.f_code.co_filename == "<call>":
            self.caught = None
        return self.on_exception if self.owns(frame) else None

    def on_exception(self, frame: FrameType, event: str, argument: Any) -> Callable:
        if event == "exception" and argument[1] is not self.raised and argument[0] is not StopIteration:
            self.raised = argument[1]
            summary = f"{argument[0].__name__}: {wire.short(str(argument[1]))}".rstrip(": ")
            self.caught = {"caught": {"line": frame.f_lineno, "summary": summary}}
        return self.on_exception

    def input(self, prompt: object = "", /) -> str:
        line = self.real_input(prompt)
        self.caught = None
        insights.typed.add(line)
        return line

    def on_event(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "c_call":
            is_write = argument.__name__ == "write" and argument.__self__ is sys.stdout
            if is_write or argument is self.real_print or argument is self.real_input:
                self.printed(frame, "asked" if argument is self.real_input else "printed")
        elif event == "return" and (caller := frame.f_back) and self.owns(frame):
            if not self.owns(caller) and frame.f_code.co_name.isidentifier():
                self.returned(frame, argument)
            elif caller.f_code.co_filename == frame.f_code.co_filename and frame.f_code.co_name.isidentifier():
                self.returns[frame.f_code.co_filename, caller.f_lineno] = frame.f_code.co_name, frame.f_lineno, argument

    def came_from(self, line: Line) -> object:
        """The return of the student's whose value this line uses, or the conditions above it do."""
        users = [line.statement, *line.guards()[:1]] if line.statement else []
        names = [node.id for user in users for node in own_parts(user) if isinstance(node, _ast.Name)]
        for user in users + [found for name in names for found in line.assignments(name)[-1:]]:
            function, number, value = self.returns.get((line.path, user.lineno), ("", 0, None))
            called = [spelt(node.func).rpartition(".")[2] for node in own_parts(user) if isinstance(node, _ast.Call)]
            if function in called and user.lineno <= line.number and " at 0x" not in brief(value):
                inside = Line(line.frame, number)
                if not isinstance(inside.statement, _ast.Return):
                    is_unfinished = value is None and inside.function()
                    return insights.no_return(inside.function()) if is_unfinished and user in users else None
                return {"came-from": {"function": function, "line": number, "value": brief(value)}}
        return None

    def printed(self, frame: FrameType, at: str) -> None:
        self.prints += 1
        if self.prints == MOST_PRINTS:
            wire.notify(wire.encode("untraced"))
        for own in self.own_frames(frame)[:1] if self.prints < MOST_PRINTS else []:
            line = Line(own, own.f_lineno)
            is_reply = at == "asked" or line.is_in_handler()
            insight = insights.of_value(line) or (self.caught if is_reply else None) or self.came_from(line)
            line.report(at, self.folder, insight)

    def returned(self, frame: FrameType, value: object) -> None:
        line, code = Line(frame, frame.f_lineno), frame.f_code
        if isinstance(line.statement, _ast.Return):
            caught = self.caught if line.is_in_handler() else None
            return line.report("returned", self.folder, insights.of_return(line) or caught or self.came_from(line))
        is_unfinished = value is None and code.co_name != "__init__" and not code.co_flags & IS_GENERATOR
        function = line.function()
        heading = Line(frame, function.lineno) if function else line
        heading.report("returned", self.folder, insights.no_return(function) if is_unfinished and function else None)

    def crashed(self, error: BaseException, folder: str) -> dict[str, object]:
        self.caught = None
        trace: TracebackType | None = error.__traceback__
        last = None
        while trace:
            last, trace = trace if self.owns(trace.tb_frame) else last, trace.tb_next
        if last and not isinstance(error, SyntaxError):
            line = Line(last.tb_frame, last.tb_lineno)
            line.report("crashed", self.folder, insights.of_crash(line, error))
        return self.describe(error, folder)
