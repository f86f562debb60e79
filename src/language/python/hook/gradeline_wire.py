"""Messages to gradeline. They travel in the program's own output, so that they keep their place in it."""

from __future__ import annotations

import os
import sys
from _json import encode_basestring_ascii as quoted
from _json import make_scanner

OPEN, CLOSE = "\x1b]7717;", "\x07"
MOST_DEPTH = 40
MOST_TEXT = 300

_terminal = 1


def begin() -> None:
    """Keeps a copy of standard output, because the program may close or redirect its own."""
    global _terminal
    _terminal = os.dup(1)


class Json:
    """The settings of the scanner inside `json`, without the ten milliseconds that importing that takes."""

    strict, object_hook, object_pairs_hook = True, None, None
    parse_int, parse_float, parse_constant = int, float, float


_scan = make_scanner(Json)  # type: ignore[arg-type]


def read(path: str) -> dict:
    settings: dict = _scan(read_bytes(path).decode(), 0)[0]
    return settings


def read_bytes(path: str) -> bytes:
    """A fork is slow to touch all that `open` needs."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    content = os.read(descriptor, os.fstat(descriptor).st_size)
    os.close(descriptor)
    return content


def encode(value: object, depth: int = 0) -> str:
    """JSON, with `$` keys for what JSON cannot hold."""
    if isinstance(value, str):
        return text(value)
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        digits = int.__repr__(value)
        return digits if -(2**63) <= value < 2**64 else f'{{"$int":"{digits}"}}'
    if isinstance(value, float) and value - value == 0:
        return float.__repr__(value)
    if depth < MOST_DEPTH:
        if isinstance(value, (set, frozenset)):
            value = sorted(value, key=lambda item: (0, item) if isinstance(item, (int, float)) else (1, repr(item)))
        if isinstance(value, (list, tuple)):
            return "[" + ",".join([encode(item, depth + 1) for item in value]) + "]"
        if isinstance(value, dict):
            entries = [f"{encode(str(key))}:{encode(item, depth + 1)}" for key, item in value.items()]
            return "{" + ",".join(entries) + "}"
    return f'{{"$object":{encode(short(repr(value)))}}}'


def text(value: str) -> str:
    """As JSON, which cannot hold half of a surrogate pair."""
    return quoted(value if str.isascii(value) else str.encode(value, "utf-8", "replace").decode())


def short(words: str) -> str:
    return words if len(words) <= MOST_TEXT else words[:MOST_TEXT] + "..."


def send(kind: str, body: object = None) -> None:
    send_json(kind, encode(body))


def send_json(kind: str, body: str) -> None:
    write(f'{OPEN}{{"{kind}":{body}}}{CLOSE}'.encode())


def write(data: bytes) -> None:
    """After all that the program has printed."""
    for stream in (sys.__stdout__, sys.__stderr__):
        try:
            if stream:
                stream.flush()
        except (OSError, ValueError):
            continue  # The program closed it.
    while data:
        data = data[os.write(_terminal, data) :]


def describe(error: BaseException, folder: str) -> dict[str, object]:
    """An exception, with the last line of the student's own that it passed through."""
    file, line, message = None, None, str(error)
    trace = error.__traceback__
    while trace:
        if is_students(trace.tb_frame.f_code.co_filename, folder):
            file, line = trace.tb_frame.f_code.co_filename, trace.tb_lineno
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and error.filename and is_students(error.filename, folder):
        file, line, message = error.filename, error.lineno, error.msg
    return {
        "kinds": [kind.__name__ for kind in type(error).__mro__],
        "message": short(message),
        "file": file and os.path.relpath(file, folder).replace(os.sep, "/"),
        "line": line,
    }


def is_students(file: str, folder: str) -> bool:
    return not file.startswith("<") and os.path.abspath(file).startswith(folder + os.sep)
