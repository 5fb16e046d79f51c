"""The command `pathsweep-figures`, also `python -m pathsweep`."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pathsweep import MissingData, StoreError, load
from pathsweep.figures import KINDS, STORELESS, WIDTHS, draw
from pathsweep.figures.selection import Selection, select

PROGRAM = "pathsweep-figures"
EXTRAS = {"matplotlib": "figures", "scipy": "figures", "umap": "umap"}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        description="Draw figures from the stores of sweeps, and print the files' paths",
        epilog="figures:\n" + "\n".join(f"  {kind:13} {text}" for kind, text in KINDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("stores", nargs="*", metavar="STORE.h5", help="several are read as one")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the figures")
    add("--format", choices=("pdf", "svg", "png"), default="pdf", help="default: pdf")
    add("--figure", action="append", choices=KINDS, metavar="NAME", help="repeatable; default: all")
    add("--where", action="append", default=[], metavar="KEY=VALUE", help="only these tasks")
    add("--by", type=_names, default=[], metavar="KEY,...", help="default: the job's axes")
    add("--score", type=_names, default=[], metavar="NAME,...", help="for scores and ranks")
    add("--limit", type=int, default=8, metavar="N", help="the most single tasks in a figure")
    add("--all", action="store_true", default=None, help="also the tasks of earlier jobs")
    add("--width", choices=WIDTHS, default="column", help="of a journal; default: column")
    add("--modality", action="append", default=[], metavar="NAME=REGEX", help="for modalities")
    return parser


def _names(text: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in text.split(",")))


def _say(message: object, *_: object) -> None:
    print(f"{PROGRAM}: {message}", file=sys.stderr)


def _write(kind: str, selection: Selection | None, options: argparse.Namespace) -> Path:
    out: Path = options.out
    private = selection is not None and selection.sweep.private and kind != STORELESS
    content = draw(kind, selection, options.format, options.width)
    out.mkdir(parents=True, exist_ok=True)
    if private:
        out /= "private"
        out.mkdir(mode=0o700, exist_ok=True)
        out.chmod(0o700)
    path = out / f"{kind}.{options.format}"
    mode = 0o600 if private else 0o666
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
    return path


def _draw_all(options: argparse.Namespace) -> int:
    selection = None
    if options.stores:
        sweep = load(options.stores, all_jobs=options.all)
        selection = select(sweep, options.where, options.by, options.score, options.limit)
        selection = replace(selection, modalities=options.modality)
    status = 0
    for kind in dict.fromkeys(options.figure or KINDS):
        try:
            print(_write(kind, selection, options), flush=True)
        except MissingData as error:
            _say(f"no {kind} figure: {error}")
            status = 2 if options.figure else status
        except ModuleNotFoundError as error:
            extra = EXTRAS.get((error.name or "").partition(".")[0])
            if extra is None:
                raise
            _say(f"no {kind} figure: install this package with its [{extra}] extra")
            status = max(status, 1)
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if not options.stores and options.figure != [STORELESS]:
        parser.error(f"name a store; only --figure {STORELESS} needs none")
    if options.limit < 1:
        parser.error(f"--limit is {options.limit}; give at least 1")
    with warnings.catch_warnings():
        warnings.showwarning = _say  # type: ignore[assignment]
        try:
            return _draw_all(options)
        except (StoreError, MissingData) as error:
            _say(error)
        except OSError as error:
            _say(f"cannot write in {options.out}: {error.strerror}; check --out")
    return 2


if __name__ == "__main__":
    sys.exit(main())
