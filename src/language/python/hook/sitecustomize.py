"""Runs inside the student's Python, before their program: sets up one run, then gets out of the way."""

from __future__ import annotations

import os
import sys

import gradeline_calls
import gradeline_chance
import gradeline_clock
import gradeline_pin
import gradeline_wire as wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType


def report_crashes(folder: str) -> None:
    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.settrace(None)
        wire.send("crashed", wire.describe(error, folder))
        sys.__excepthook__(kind, error, trace)

    sys.excepthook = hook


def run_installations_own() -> None:
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        pass
    finally:
        sys.modules[__name__] = ours


def yield_to_students_files(before: set[str]) -> None:
    """Forgets what we imported, if one of the student's files has such a module's name."""
    ours = set(sys.modules) - before
    if any(os.path.splitext(name)[0] in ours for name in os.listdir()):
        for name in ours:
            del sys.modules[name]


def main() -> None:
    support = os.environ.pop("PYTHONPATH")
    server_socket = os.environ.pop("GRADELINE_SERVER", None)
    before = set(sys.modules)
    if server_socket:
        import gradeline_server
    if os.environ.pop("GRADELINE_PIPES", None):
        import gradeline_pipes

        gradeline_pipes.begin()
    sys.path.remove(support)
    run_installations_own()
    gradeline_chance.install()
    yield_to_students_files(before - {"random"})
    if server_socket:
        gradeline_server.serve(int(server_socket))

    with open(os.path.join(support, "run.json"), "rb") as file:
        run = wire.read(file.read().decode())
    folder = run["folder"]
    wire.begin()
    gradeline_chance.begin(run["seed"])
    gradeline_clock.begin(folder, run["wall"])
    report_crashes(folder)
    if run["pin"]:
        gradeline_pin.begin(run["pin"]["function"], run["pin"]["secrets"], folder)
    if run["job"]:
        gradeline_calls.run(run["job"], folder)


main()
