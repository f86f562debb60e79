"""Where there is no terminal: tells gradeline each time that the program is about to wait for input."""

from __future__ import annotations

import getpass
import io
import os
import sys

import gradeline_wire as wire

ANNOUNCEMENT = b"\x1b]7718\x07"
END_OF_FILE = b"\x04\n"


class Keyboard(io.RawIOBase):
    """Gives one line at a time, as a terminal does."""

    name = "<stdin>"
    line = b""

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        if not self.line:
            wire.write(ANNOUNCEMENT)
            while not self.line.endswith(b"\n") and (more := os.read(0, 1 << 16)):
                self.line += more
        if self.line == END_OF_FILE:
            self.line = b""
        # It may have come right behind the last of a long input.
        count = min(len(buffer), len(self.line) - len(END_OF_FILE) * self.line.endswith(b"\n" + END_OF_FILE))
        buffer[:count], self.line = self.line[:count], self.line[count:]
        return count


def read_password(prompt: str = "Password: ", stream: object = None, **_: object) -> str:
    """The real one would ask at the user's own console."""
    return input(prompt)


def begin() -> None:
    stream = io.TextIOWrapper(io.BufferedReader(Keyboard()), encoding="utf-8")
    vars(sys).update(stdin=stream, __stdin__=stream)
    vars(getpass)["getpass"] = read_password
    for output in (sys.stdout, sys.stderr):
        if isinstance(output, io.TextIOWrapper):
            output.reconfigure(newline="\n", write_through=True, line_buffering=True)
