"""The rules of docs/architecture.md, checked against the sources' includes."""

import re

import pytest

ROWS = [
    {"core"},
    {"options"},
    {"records", "synthetic"},
    {"mimic", "neural", "baselines", "cluster", "graph"},
    {"segment", "automata", "metrics"},
    {"methods", "store", "report"},
    {"model", "tables"},
    {"inference"},
    {"sweep"},
    {"mpi", "slurm"},
    {"cli"},
]
HOMES = {
    r"torch/|ATen/|c10/|cuda_runtime|nccl\.h": "neural",
    r"highfive/|hdf5\.h|H5": "store",
    r"mpi\.h": "mpi",
    r"arrow/|parquet/|expat\.h": "records",
    r"graphviz/|gvc\.h|cgraph\.h": "report",
}


@pytest.fixture(scope="module")
def includes(root):
    """(file, its module, a header that it includes)"""
    return [
        (path, path.relative_to(top).parts[0], header)
        for top in (root / "src", root / "include" / "pathsweep")
        for path in top.rglob("*")
        if path.suffix in {".cpp", ".hpp", ".cu"}
        for header in re.findall(r'^#include [<"](.*)[>"]', path.read_text(), re.MULTILINE)
    ]


def test_a_module_uses_only_public_headers_of_rows_above_it(includes):
    row_of = {module: row for row, modules in enumerate(ROWS) for module in modules}
    assert {module for _, module, _ in includes} == set(row_of)
    for path, module, header in includes:
        used = header.removeprefix("pathsweep/").split("/")[0]
        if used in row_of and used != module:
            assert header.startswith("pathsweep/"), (path, header)
            assert row_of[used] < row_of[module], (path, header)


@pytest.mark.parametrize("library", HOMES)
def test_a_heavy_library_stays_in_its_module(includes, library):
    users = {module for _, module, header in includes if re.match(library, header)}
    assert users == {HOMES[library]}
