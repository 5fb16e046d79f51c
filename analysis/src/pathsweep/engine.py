"""Runs one of the program's commands in this process (src/cli/python/module.cpp)."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from queue import Empty, SimpleQueue
from typing import Any

from pathsweep.errors import InputError, WorkFailed

# True for the command's own lines, False for none, or a function of a step and its share done.
Progress = bool | Callable[[str, float], object]

BAD_INPUT = 2  # the program's exit status


def is_installed() -> bool:
    return find_spec("pathsweep_native") is not None


def native() -> Any:
    if not is_installed():
        raise ImportError(
            "this installation of pathsweep reads results, but has no engine to make them\n"
            "  run ./build.sh wheel in a checkout, then pip install --force-reinstall --no-deps "
            "build/wheels/pathsweep-*.whl"
        )
    return import_module("pathsweep_native.engine")


@dataclass
class Outcome:
    printed: str  # what the command writes to standard output
    notes: list[str]  # and to standard error, but for its progress
    files: dict[str, bytes]
    file_names: list[str]  # of all the files that the command can write


def run(command: str, words: list[str], stream: object, keep: bool, progress: Progress) -> Outcome:
    """`stream` is None or an Arrow C stream. With `keep`, the files stay in memory.

    Python handles Ctrl-C only between its own instructions, and a notebook shows only what the
    cell's thread writes. So the command runs on another thread, and hands this one its messages.
    """
    calls: SimpleQueue[Callable[[], object]] = SimpleQueue()
    printed: list[str] = []
    notes: list[str] = []

    def show(text: str) -> None:
        calls.put(partial(print, text, end="", file=sys.stderr, flush=True))

    def say(text: str) -> None:
        notes.append(text.rstrip("\n"))
        show(text)

    def report(step: str, done: float) -> None:
        if callable(progress):
            calls.put(partial(progress, step, done))

    running = native().Run(say, printed.append, show, None if progress is True else report)
    with ThreadPoolExecutor(1) as worker:
        try:
            future = worker.submit(running.execute, command, words, stream, keep)
            future.add_done_callback(lambda _: calls.put(lambda: None))  # ends the wait below
            while not (future.done() and calls.empty()):
                # A signal that another thread received does not end a wait, hence the timeout.
                with suppress(Empty):
                    calls.get(timeout=0.1)()
        finally:
            running.stop()
    try:
        status = future.result()
    except InputError as error:
        # `inspect` lists the columns and proposes options before it asks for them.
        raise InputError("".join([*printed, str(error)])) from None
    if status != 0:
        failure = InputError if status == BAD_INPUT else WorkFailed
        raise failure("\n".join(["".join(printed), *notes]).strip())
    return Outcome("".join(printed), notes, running.take_files(), running.file_names())
