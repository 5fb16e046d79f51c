"""The compiled half of pathsweep: its engine, its program, and the libraries that they load."""

import os
import signal
import sys


def main() -> None:
    """The `pathsweep` command. The program takes this process's place."""
    program = os.path.join(os.path.dirname(__file__), "bin", "pathsweep")
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])
