"""make_wheel.py NATIVE FOLDER: the package in analysis/ and its compiled half, as one wheel."""

import hashlib
import re
import shutil
import sys
import tempfile
from base64 import urlsafe_b64encode
from pathlib import Path
from platform import machine
from textwrap import indent
from zipfile import ZIP_DEFLATED, ZipFile

from bundle import binutils, output

ANALYSIS = Path(__file__).resolve().parents[1]
STUB_HEAD = """\
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Protocol, TypeAlias

import pandas as pd

from pathsweep.engine import Progress
from pathsweep.result import Inspection, Result
"""


def stub(source: str) -> str:
    """commands.py for editors and type checkers, with each option of the engine spelled out."""
    from pathsweep import commands
    from pathsweep.options import Options

    text = source[: source.index("# What messages and the report")]
    text = (
        STUB_HEAD + "\n" + text[text.index("class ArrowFrame") :].replace("os.PathLike", "PathLike")
    )
    for name, operands, result in re.findall(
        r"^@_with_options\ndef (\w+)\(\s*(.*?), \*\*options: Any\s*\) -> (\w+):", source, re.M
    ):
        flags = Options(name).flags.items()
        keywords = "".join(f"    {keyword}: {flag.annotation} = None,\n" for keyword, flag in flags)
        docstring = indent(getattr(commands, name).__doc__, "    ").strip()
        text += f"def {name}(\n    {operands},\n{keywords}    **keys: Any,\n) -> {result}:\n"
        text += f'    r"""{docstring}\n    """\n\n'
    return text


def platform_tag(native: Path) -> str:
    """Names the oldest glibc that has all that the binaries need."""
    binaries = [*native.rglob("*.so*"), native / "bin" / "pathsweep"]
    needs = output(binutils("nm"), "--dynamic", "--undefined-only", *binaries)
    newest = max(int(minor) for minor in re.findall(r"@GLIBC_2\.(\d+)", needs))
    return f"manylinux_2_{newest}_{machine()}"


def unpack_pure_wheel(scratch: Path) -> Path:
    """What `pip install ./analysis` gives. It is built from a copy, to leave the checkout clean."""
    leftovers = shutil.ignore_patterns("build", "*.egg-info", "__pycache__")
    source = shutil.copytree(ANALYSIS, scratch / "source", ignore=leftovers)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    output(sys.executable, "-m", "pip", "wheel", *offline, "--wheel-dir", scratch, source)
    with ZipFile(next(scratch.glob("*.whl"))) as archive:
        archive.extractall(scratch / "tree")
    return scratch / "tree"


def pack(tree: Path, record: Path, wheel: Path) -> None:
    """A wheel is a zip file whose RECORD lists every other file, with its hash and size."""
    files = sorted(path for path in tree.rglob("*") if path.is_file() and path != record)
    with record.open("w") as listing:
        for path in files:
            content = path.read_bytes()
            digest = urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
            print(f"{path.relative_to(tree)},sha256={digest},{len(content)}", file=listing)
        print(f"{record.relative_to(tree)},,", file=listing)
    with ZipFile(wheel, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in [*files, record]:
            archive.write(path, path.relative_to(tree))


def replace(path: Path, pattern: str, text: str) -> None:
    path.write_text(re.sub(pattern, text, path.read_text(), count=1, flags=re.MULTILINE))


def main(native: Path, folder: Path) -> None:
    sys.path[:0] = [str(ANALYSIS / "src"), str(native.parent)]
    with tempfile.TemporaryDirectory() as scratch:
        tree = unpack_pure_wheel(Path(scratch))
        shutil.copytree(native, tree / native.name, ignore=shutil.ignore_patterns("__pycache__"))
        commands = tree / "pathsweep" / "commands.py"
        commands.with_suffix(".pyi").write_text(stub(commands.read_text()))

        (metadata,) = tree.glob("*.dist-info")
        replace(metadata / "WHEEL", r"^Root-Is-Purelib: .*", "Root-Is-Purelib: false")
        tag = f"cp312-abi3-{platform_tag(native)}"
        replace(metadata / "WHEEL", r"^Tag: .*", f"Tag: {tag}")
        replace(metadata / "METADATA", r"^Requires-Python: .*", "Requires-Python: >=3.12")
        replace(metadata / "METADATA", r"pyarrow>=\d+", "pyarrow>=15")  # for the C stream interface
        replace(metadata / "top_level.txt", r"\Z", f"{native.name}\n")
        replace(metadata / "entry_points.txt", r"\]$", f"]\npathsweep = {native.name}:main")

        folder.mkdir(parents=True, exist_ok=True)
        for earlier in folder.glob("pathsweep-*.whl"):
            earlier.unlink()
        wheel = folder / f"{metadata.stem}-{tag}.whl"
        pack(tree, metadata / "RECORD", wheel)
    print(wheel)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
