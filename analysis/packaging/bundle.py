"""bundle.py MODULE PROGRAM FOLDER: makes the package pathsweep_native, which needs only glibc.

A user's process may already hold another Arrow, HDF5 or C++ library, from pyarrow, h5py or torch.
The dynamic loader matches libraries by name and symbols by name, and it merges some C++ symbols
even between libraries that were loaded apart. So both kinds of name get a prefix here, after which
neither side can reach the other's code, in any order of import.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PREFIX = "pathsweep_"
# These must be the machine's own: a process has room for one C library and one stack unwinder.
OF_THE_MACHINE = re.compile(r"ld-|lib(c|m|mvec|dl|rt|util|pthread|resolv|gcc_s)\.so")
TOOLS = Path(sys.executable).parent


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def binutils(name: str) -> str:
    """The tool of the compiler in use, since the machine itself may have none."""
    return output(os.environ.get("CXX", "c++"), f"-print-prog-name={name}").strip()


def libraries_of(*binaries: Path) -> dict[str, Path]:
    """All that the binaries load, directly or not, by the name that they ask for."""
    found = re.findall(r"^\s*(\S+) => (/.*) \(0x", output("ldd", *binaries), re.MULTILINE)
    return {name: Path(path).resolve() for name, path in found}


def symbols(binary: Path, *options: str) -> set[str]:
    """Its dynamic symbols. Those of type A only name versions."""
    listing = output(binutils("nm"), "--dynamic", "--portability", *options, binary)
    rows = (line.split() for line in listing.splitlines())
    return {row[0].partition("@")[0] for row in rows if row[1] != "A"}


def isolate(source: Path, target: Path, search_path: str, ours: set[str]) -> None:
    """Copies a binary, with the prefix on every library and symbol that the bundle supplies."""
    patchelf = TOOLS / "patchelf"
    target.parent.mkdir(parents=True, exist_ok=True)
    output(binutils("strip"), "--strip-unneeded", "-o", target, source)
    target.chmod(0o755)
    with tempfile.NamedTemporaryFile("w") as renames:
        renames.writelines(f"{name} {PREFIX}{name}\n" for name in symbols(source) & ours)
        renames.flush()
        output(patchelf, "--rename-dynamic-symbols", renames.name, target)
    changes = ["--force-rpath", "--set-rpath", search_path]
    for needed in output(patchelf, "--print-needed", source).split():
        if not OF_THE_MACHINE.match(needed):
            changes += ["--replace-needed", needed, PREFIX + needed]
    if target.name.startswith(PREFIX):
        changes += ["--set-soname", target.name]
    output(patchelf, *changes, target)


def credits(libraries: list[Path]) -> str:
    """The conda package and the licence of each library."""
    lines = []
    prefixes = {up for path in libraries for up in path.parents if (up / "conda-meta").is_dir()}
    for prefix in prefixes:
        for record in (prefix / "conda-meta").glob("*.json"):
            package = json.loads(record.read_text())
            if {prefix / name for name in package["files"]}.intersection(libraries):
                lines.append(f"{package['name']} {package['version']}: {package.get('license')}\n")
    heading = "The libraries here are conda-forge's builds, with their symbols renamed.\n\n"
    return heading + "".join(sorted(lines))


def bundle_libraries(found: dict[str, Path], folder: Path) -> set[str]:
    """Fills the folder, unless it holds these very libraries. Returns the symbols to rename."""
    bundled = {name: path for name, path in found.items() if not OF_THE_MACHINE.match(name)}
    sources = sorted([*bundled.values(), Path(__file__)])
    state = [f"{path} {path.stat().st_mtime_ns}" for path in sources]
    record = folder.parents[1] / "libraries.json"
    if record.exists() and (last := json.loads(record.read_text()))["state"] == state:
        return set(last["symbols"])

    record.unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    ours = set().union(*(symbols(path, "--defined-only") for path in bundled.values()))
    for name in found.keys() - bundled.keys():
        ours -= symbols(found[name], "--defined-only")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [
            pool.submit(isolate, path, folder / (PREFIX + name), "$ORIGIN", ours)
            for name, path in bundled.items()
        ]
    for job in jobs:
        job.result()
    (folder / "NOTICE").write_text(credits(list(bundled.values())))
    record.write_text(json.dumps({"state": state, "symbols": sorted(ours)}))
    return ours


def main(module: Path, program: Path, package: Path) -> None:
    ours = bundle_libraries(libraries_of(module, program), package / "lib")
    isolate(module, package / module.name, "$ORIGIN/lib", ours)
    isolate(program, package / "bin" / program.name, "$ORIGIN/../lib", ours)
    # Last, because the build takes it to mean that the package is whole.
    shutil.copyfile(Path(__file__).with_name("launcher.py"), package / "__init__.py")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
