"""Tells gradeline which Python this really is, and compiles our start-up code for it once.

The input is each module's name and its source, with NULs between.
Each line of output is a key and a value in hex.
"""

import marshal
import os
import sys


def tell(key: str, value: bytes) -> None:
    print("gradeline", key, value.hex(), "end", flush=True)


def needed_paths() -> "list[str]":
    """What this Python reads. A prefix may be a home or course folder, so only parts of it are named."""
    prefixes = {sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix}
    parts = ("bin", "lib", "lib64", "pyvenv.cfg", "share/zoneinfo", "share/terminfo")
    paths = [sys.executable, getattr(sys, "_base_executable", sys.executable), os.path.dirname(os.__file__)]
    paths += [os.path.join(prefix, part) for prefix in prefixes for part in parts]
    # A .pth file can put any folder on the path, such as the one that holds the solution.
    paths += [path for path in sys.path if path.endswith(("-packages", "lib-dynload", ".zip", ".egg"))]
    try:
        with open("/proc/self/maps", errors="surrogateescape") as maps:
            loaded = {os.path.dirname(line.split(None, 5)[-1]) for line in maps}
    except OSError:
        loaded = set()
    return sorted({*paths, *(folder for folder in loaded if folder.endswith(("/lib", "/lib64")))})


def main() -> None:
    tell("version", sys.version.split()[0].encode())
    tell("executable", os.fsencode(sys.executable))
    if sys.hexversion < 0x030800F0:
        return
    tell("readable", b"\0".join(map(os.fsencode, needed_paths())))
    header = sys.modules["_frozen_importlib_external"].MAGIC_NUMBER + bytes(12)
    parts = sys.stdin.buffer.read().decode().split("\0")
    for name, source in zip(parts[::2], parts[1::2]):
        code = compile(source, "<gradeline>", "exec", dont_inherit=True, optimize=2)
        tell(name + ".pyc", header + marshal.dumps(code))


main()
os._exit(0)  # Clearing up would take a sixth of our time.
