"""python -m hwsplit: runs an mpi4py program that is written for MPI 4.1."""

import os
import runpy
import sys
import types
from typing import List

from . import __version__, _standard

USAGE = """\
usage: python -m hwsplit SCRIPT [ARGUMENT...]
       python -m hwsplit -m MODULE [ARGUMENT...]
       python -m hwsplit -c CODE [ARGUMENT...]

Runs an mpi4py program with MPI 4.1's hardware queries and splits."""


def _fail(message: str) -> None:
    print(f"hwsplit: {message}", file=sys.stderr)
    sys.exit(2)


def _run_script(words: List[str]) -> None:
    script = words[0]
    if not os.path.exists(script):
        _fail(f"there is no file {script!r}")
    # As Python does, search beside the script, not in the current directory.
    if not (sys.flags.isolated or getattr(sys.flags, "safe_path", False)):
        sys.path[0] = os.path.dirname(os.path.realpath(script))
    sys.argv[:] = words
    runpy.run_path(script, run_name="__main__")


def _run_code(code: str, arguments: List[str]) -> None:
    sys.argv[:] = ["-c", *arguments]
    program = sys.modules["__main__"] = types.ModuleType("__main__")
    exec(compile(code, "<string>", "exec"), vars(program))


def main(words: List[str]) -> None:
    _standard.add_when_imported()
    if words[:1] in (["-h"], ["--help"]):
        print(USAGE)
    elif words[:1] == ["--version"]:
        print(f"hwsplit {__version__}")
    elif words[:1] == ["-m"] and words[1:]:
        sys.argv[:] = words[1:]
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
    elif words[:1] == ["-c"] and words[1:]:
        _run_code(words[1], words[2:])
    elif words and not words[0].startswith("-"):
        _run_script(words)
    else:
        _fail(f"expected a script, -m MODULE or -c CODE\n{USAGE}")


if __name__ == "__main__":
    main(sys.argv[1:])
