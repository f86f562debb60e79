"""Makes `input` read a terminal as it reads a pipe."""

from __future__ import annotations

import io
import os
import sys


def begin() -> None:
    """On descriptor 0, `input` drops a line's last character even if that is no newline. On a copy, it does not."""
    if os.isatty(0):
        raw = io.FileIO(os.dup(0))
        raw.name = "<stdin>"
        stream = io.TextIOWrapper(io.BufferedReader(raw), sys.stdin.encoding, sys.stdin.errors, newline="\n")
        vars(stream)["mode"] = "r"
        vars(sys).update(stdin=stream, __stdin__=stream)
