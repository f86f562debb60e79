"""The harness: loads the student's file and answers each request. It is never told what an answer should be."""

from __future__ import annotations

import os
import sys
from time import monotonic

import gradeline_wire as wire
from gradeline_load import Loader, add_aliases
from gradeline_program import Program
from gradeline_scope import Scope
from gradeline_values import Encoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, NoReturn

# Python's words when a function is given too few or too many arguments.
REFUSALS = (
    " positional argument",
    " keyword argument",
    " keyword-only argument",
    " takes no arg",
    " multiple values for",
)


def slip(kind: str, subject: object) -> dict:
    return {"fault": {"slip": [kind, str(subject)]}}


def is_refusal(error: BaseException) -> bool:
    """The program may raise the same words itself."""
    if type(error) is not TypeError or not any(words in str(error).partition("()")[2] for words in REFUSALS):
        return False
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return not trace or trace.tb_frame.f_code.co_code[trace.tb_lasti] != __import__("opcode").opmap["RAISE_VARARGS"]


class Harness:
    def __init__(self, job: dict, calls: list[dict], report: str, folder: str, tests: Any, pictures: Any) -> None:
        self.job, self.calls, self.folder, self.tests, self.pictures = job, calls, folder, tests, pictures
        self.report = os.open(report, os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0))
        self.report_size = 0
        self.process = os.getpid()
        self.loaded = monotonic()
        self.compiled: dict[tuple[str, str], CodeType] = {}
        self.encoder = Encoder(lambda: self.write('"encoding"'), job["shows_objects"])
        self.loader: Loader | None = None
        # What other files define for the calls. The program itself must not see it.
        self.elsewhere: dict[str, object] = {}

    def run(self, program: Program, notebook: Any, parts: list[dict]) -> NoReturn:
        def then(error: BaseException | None) -> NoReturn:
            self.load_parts([] if self.tests else parts, error)

        if self.job["load"] == "stand-in":
            self.answer_all(None)
        loader: Loader
        if notebook:
            loader = self.loader = notebook.loader(self.job["stuck_cells"], then)
        else:
            loader = self.loader = Loader(program, self.folder, then)
            # A file that is taken under a near name is still the module that the spec names.
            for name in filter(str.isidentifier, self.tests.modules[:1] if self.tests else []):
                sys.modules[name], loader.names["__name__"] = loader.module, name
        loader.load(self.job["load"])

    def load_parts(self, parts: list[dict], error: BaseException | None) -> NoReturn:
        """Each is loaded as the program was, unless that has imported it. `error` is the program's own."""
        if not parts:
            self.answer_all(error)
        path = os.path.join(self.folder, os.path.normpath(parts[0]["path"]))

        def take(names: dict[str, object]) -> NoReturn:
            self.elsewhere.update((name, names[name]) for name in parts[0]["names"] if name in names)
            self.load_parts(parts[1:], error)

        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get("__file__") == path:
                take(vars(module))
        sys.path.append(os.path.dirname(path))
        loader: Loader = Loader(Program(path, None), self.folder, lambda _: take(loader.names))
        loader.load(self.job["load"])

    def answer_all(self, error: BaseException | None) -> NoReturn:
        module, names = (self.loader.module, self.loader.names) if self.loader else (None, {})
        is_cut_short = bool(self.loader and self.loader.stopped)
        add_aliases(names, self.job["aliases"])
        functions = [name for name, value in names.items() if callable(value)]
        self.loaded = monotonic()
        described = wire.describe(error, self.folder) if error else None
        self.send({"loaded": {"functions": functions, "error": described, "is_cut_short": is_cut_short}})
        try:
            if self.tests:
                is_notebook = names.get("__name__") == "__main__"
                self.tests.answer(self.job, module, not (is_cut_short or error or is_notebook), self.send)
            else:
                for call in self.calls:
                    if self.pictures:
                        self.pictures.turtles.reset()
                    event = self.call(call, names)
                    for picture in self.pictures.events() if self.pictures else []:
                        self.write(picture)
                    self.send(event)
        except MemoryError:
            raise  # The program has used it all.
        except Exception:
            self.send({"fault": "broken"})
        os._exit(0)

    def call(self, call: dict, names: dict[str, object]) -> dict | str:
        """Gives the event. A returned value is already JSON."""
        try:
            setup, code = self.compile(call["setup"], "exec"), self.compile(call["code"], "eval")
            after = [self.compile(expression, "eval") for expression in call["after"]]
        except (SyntaxError, ValueError) as error:
            return slip("syntax", getattr(error, "msg", error))
        scope = Scope(names, self.elsewhere, call)
        event, values, value = "setup-raised", [], None
        try:
            exec(setup, scope)
            event = "raised"
            for index, expression in enumerate([code] * call["times"] + after):
                if index == call["times"]:
                    event = "setup-raised"
                    scope.keep("result", value)
                value = eval(expression, scope)
                try:
                    values.append(self.encoder.encode(value))
                except MemoryError:
                    return {"fault": "too-large"}
                except Exception:
                    return {"fault": "broken"}
        except BaseException as error:
            described = wire.describe(error, self.folder)
            if type(error) is NameError and not described["file"] and "'" in str(error):
                return self.missing(str(error).split("'")[1], call["setup"] + call["code"])
            if event == "setup-raised" and isinstance(error, FileNotFoundError) and not described["file"]:
                if not any(scope.spelt(name) in names for name in setup.co_names):
                    return slip("no-file", error.filename)
            described["is_refusal"] = is_refusal(error)
            if type(error) is TypeError and not described["file"]:
                described["refused_by"] = self.heading_behind(error, names)
            if type(error) is NameError and "'" in str(error) and self.loader:
                described = self.loader.failure_behind(str(error).split("'")[1]) or described
            return {event: described}
        return f'{{"returned":[{",".join(values)}]}}'

    def heading_behind(self, error: TypeError, names: dict[str, object]) -> list[object] | None:
        """The place of the student's function that refused our arguments. It never started, so no frame shows it."""
        name, _, method = str(error).partition("()")[0].partition(".")
        function = getattr(names.get(name), method, None) if method else names.get(name)
        code = getattr(function, "__code__", None)
        if not (code and wire.is_students(code.co_filename, self.folder)):
            return None
        return [os.path.relpath(code.co_filename, self.folder).replace(os.sep, "/"), code.co_firstlineno]

    def compile(self, source: str, mode: str) -> CodeType:
        if (source, mode) not in self.compiled:
            # A replay tells the call's own return from those of its setup by this name.
            name = "<call>" if mode == "eval" else "<setup>"
            self.compiled[source, mode] = compile(source, name, mode, dont_inherit=True)
        return self.compiled[source, mode]

    def missing(self, name: str, source: str) -> dict:
        """Tells a name that the student should have defined from a slip in the spec."""
        if self.loader and (failure := self.loader.failure_behind(name)):
            return {"setup-raised": failure}
        if name in getattr(sys, "stdlib_module_names", sys.builtin_module_names) and f"{name}." in source:
            return slip("not-imported", name)
        if self.loader and self.loader.has_skipped(name):
            return {"fault": {"not-loaded": name}}
        return {"no-such-function": name}

    def send(self, event: dict | str) -> None:
        if os.getpid() != self.process:
            os._exit(0)  # The program forked, and this is its child.
        text = event if isinstance(event, str) else wire.encode(event)
        # A small event that finds no room shows that the program itself has filled the disk.
        if not (self.write(text) or (len(text) > 4096 and self.write('{"fault":"too-large"}'))):
            wire.notify('{"stopped":"Disk"}')
            os._exit(1)
        wire.notify("")

    def write(self, event: str) -> bool:
        line = f"[{monotonic() - self.loaded:.6f},{event}]\n".encode()
        try:
            is_whole = os.write(self.report, line) == len(line)
        except OSError:
            is_whole = False
        if is_whole:
            self.report_size += len(line)
        else:
            os.ftruncate(self.report, self.report_size)
        return is_whole
