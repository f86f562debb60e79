"""What a notebook, or a script that was exported from one, expects of IPython and Colab."""

from __future__ import annotations

import builtins
import os
import re
import sys

import gradeline_wire as wire
from gradeline_load import StandIn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The magics and commands that only show something, or set up the editor.
HARMLESS = (
    r"#|$|capture( --\S+)*$|env$|(pip\S*|conda) (list|show|freeze)|\S+ (-V|--version)$|(matplotlib|(re)?load_ext"
    r"|autoreload|aimport|config|timeit|prun|pinfo2?|psearch|whos?|history|precision|xmode|pdb|reset|autosave|html"
    r"|HTML|markdown|latex|javascript|js|svg|ls|dir|pwd|echo|cat|head|tail|wc|grep|date|nvidia-smi|jupyter|pytest)\b"
)
# Those that only bring a library or a file, and the errors that show that it was needed.
FETCHES = r"(\S+ -m |sudo )?(pip3?|conda|mamba|apt|apt-get|wget|curl|gdown|kaggle|git|unzip|tar|mkdir|cd)\b"
ABSENCES = ["ModuleNotFoundError", "ImportError", "FileNotFoundError", "OSError"]


def pass_over(line: str, explains: list[str]) -> None:
    wire.notify(wire.encode({"lacks": {"magic": {"line": wire.short(line), "explains": explains}}}))


def transformed(cell: str, plain: str) -> str:
    """The cell with its magics as calls. `plain` is the same without them, line for line."""
    try:
        # IPython's own __init__ would take a large part of the program's time.
        util = __import__("importlib.util").util
        sys.modules["IPython"] = util.module_from_spec(util.find_spec("IPython"))
        manager = __import__("IPython.core.inputtransformer2", fromlist=["*"]).TransformerManager()
        return "\n" * (len(cell) - len(cell.lstrip("\n"))) + manager.transform_cell(cell)
    except Exception:
        pass  # It is not installed.
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "IPython"]:
            del sys.modules[name]
    if magic := re.match(r"\s*%%(\S+) *(.*)\n((?s:.*))", cell):
        return f"get_ipython().run_cell_magic{magic.groups()!r}"
    lines = plain.split("\n")
    for at, line in enumerate(cell.split("\n")):
        if line != lines[at] and (magic := re.match(r"([^%!?]*)([%!])\s*((\S*)\s*(.*))", line)):
            command = f"{'getoutput' if '=' in magic[1] else 'system'}({magic[3]!r})"
            lines[at] = (
                f"{magic[1]}get_ipython().{command if magic[2] == '!' else f'run_line_magic{magic.group(4, 5)}'}"
            )
    return "\n".join(lines)


class Shell(StandIn):
    """Carries out the magics that run Python or write a file, and reports the others unless they are harmless."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.user_ns = names

    def system(self, line: str, sign: str = "!") -> None:
        for command in map(str.strip, re.split(r"&&|[;|\n]", line) if sign == "!" else [line]):
            if re.match(FETCHES, command) and not re.match(HARMLESS, command):
                pass_over(sign + command, ABSENCES)
            elif (sign == "!" and ">" in command) or not re.match(HARMLESS, command):
                pass_over(sign + command, [])

    def getoutput(self, line: str) -> list[str]:
        pass_over(f"!{line}", [])
        return []

    def run_line_magic(self, name: str, line: str = "") -> object:
        path = line.strip().strip("'\"")
        script = next(filter(os.path.isfile, [path + ".py", path] if name == "run" else []), "")
        if name == "time":
            exec(line, self.user_ns)
        elif script.endswith(".py"):
            exec(compile(wire.read_bytes(script), os.path.abspath(script), "exec", dont_inherit=True), self.user_ns)
        elif name == "cd" and os.path.isdir(path):
            os.chdir(path)
        elif name == "env" and (setting := re.fullmatch(r"(\w+)[= ]([^${]*)", path)):
            os.environ[setting[1]] = setting[2]
        else:
            self.system(f"{name} {line}".strip(), "%")
        return os.getcwd() if name == "pwd" else StandIn()

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("writefile", "file") and (words := re.fullmatch(r"(-a +|--append +)?([^${]+)", line.strip())):
            with open(words[2].strip("'\""), "a" if words[1] else "w", encoding="utf-8") as file:
                file.write(body)
        elif name in ("time", "capture", "prun"):
            exec(body, self.user_ns)
        else:
            self.system(*([body] if name in ("bash", "sh") else [f"{name} {line}".strip(), "%%"]))


def display(*values: object, **options: object) -> None:
    for value in values:
        print(value)


def shown_as_text(name: str) -> object:
    """Whatever `IPython.display` would show, such as `HTML(text)`, is shown as its text."""
    return getattr(StandIn(), name) and (lambda content=None, *more, **options: content)


def stand_in_for(name: str, **members: object) -> None:
    """For a module and the packages that it is in."""
    parent, _, own = name.rpartition(".")
    if name not in sys.modules:
        sys.modules[name] = type(sys)(name)
        vars(sys.modules[name]).update(__getattr__=StandIn().__getattr__, __path__=[])
    vars(sys.modules[name]).update(members)
    if parent:
        stand_in_for(parent, **{own: sys.modules[name]})


def install(source: str, folder: str) -> None:
    def get_ipython() -> Shell | None:
        """A library must not take itself to be in a notebook."""
        caller = sys._getframe(1)
        return Shell(caller.f_globals) if wire.is_in_folder(caller.f_code.co_filename, folder) else None

    vars(builtins).update(get_ipython=get_ipython, display=display)
    if "IPython" in source:
        stand_in_for("IPython", get_ipython=get_ipython, version_info=(9, 0, 0))
        for name in re.findall(r"(?:from|import) +(IPython\.[\w.]+)", source):
            stand_in_for(name, get_ipython=get_ipython)
        for name in ("IPython.display", "IPython.core.display"):
            stand_in_for(name, display=display, __getattr__=shown_as_text)
    # An indented import is a test for Colab, which should come out false.
    if names := re.findall(r"^(?:from|import) +(google\.colab[\w.]*)", source, re.M):
        for name in names:
            stand_in_for(name)
        stand_in_for("google.colab.drive", mount=lambda *args, **named: pass_over("drive.mount()", ABSENCES))
        stand_in_for("google.colab.files", upload=lambda *args, **named: pass_over("files.upload()", []))
        stand_in_for("google.colab.userdata", get=lambda name: pass_over("userdata.get()", []))
