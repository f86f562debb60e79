"""Makes calls into the student's code and reports what they gave. It is never told what they should give."""

from __future__ import annotations

import os
import sys
from time import monotonic

import gradeline_tests
import gradeline_wire as wire
from gradeline_load import Loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import NoReturn

    from gradeline_program import Program


_compiled: dict[str, CodeType] = {}


def make_call(call: dict, names: dict[str, object], folder: str) -> str:
    """Gives the fields of its report, as JSON. Spelling them out is much quicker than encoding a dict."""
    values: list[str] = []
    error = None
    try:
        if call["setup"]:
            exec(compile(call["setup"], "<setup>", "exec", dont_inherit=True), names)
        if call["code"] not in _compiled:
            _compiled[call["code"]] = compile(call["code"], "<call>", "eval", dont_inherit=True)
        code = _compiled[call["code"]]
        for _ in range(call["times"]):
            value = eval(code, names)
            values.append(f'{{"json":{wire.text(wire.encode(value))},"shown":{wire.text(wire.short(repr(value)))}}}')
    except BaseException as raised:
        error = wire.describe(raised, folder)
    return f'"values":[{",".join(values)}],"error":{wire.encode(error)}'


def run(job: dict, program: Program, folder: str) -> NoReturn:
    started = monotonic()

    def make_calls(names: dict[str, object], error: BaseException | None) -> NoReturn:
        for name, others in job["aliases"]:
            for other in others:
                if other in names:
                    names.setdefault(name, names[other])
        functions = [name for name, value in names.items() if callable(value)]
        wire.send("loaded", {"functions": functions, "error": wire.describe(error, folder) if error else None})
        module = sys.modules[str(names["__name__"])]

        def run_test(file: str, name: str, modules: list[str], pytest: int) -> object:
            return gradeline_tests.run(module, folder, file, name, modules, pytest)

        for call in job["calls"]:
            report = make_call(call, {**names, "__gradeline_test__": run_test}, folder)
            wire.send_json("called", f'{{{report},"seconds":{monotonic() - started}}}')
        os._exit(0)

    Loader(program, make_calls).load(job["definitions_only"])
