"""Tells gradeline which Python this really is, and compiles our start-up code for it once.

The arguments are pairs of a module's name and its source. Each line of output is a key and a value in hex.
"""

import marshal
import os
import sys


def tell(key: str, value: bytes) -> None:
    print("gradeline", key, value.hex())


def main() -> None:
    tell("version", sys.version.split()[0].encode())
    tell("executable", os.fsencode(sys.executable))
    if sys.hexversion < 0x030800F0:
        return
    header = sys.modules["_frozen_importlib_external"].MAGIC_NUMBER + bytes(12)
    for name, source in zip(sys.argv[1::2], sys.argv[2::2]):
        code = compile(source, "<gradeline>", "exec", dont_inherit=True, optimize=2)
        tell(name + ".pyc", header + marshal.dumps(code))


main()
