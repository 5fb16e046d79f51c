"""The rules of docs/architecture.md, checked against the sources' includes."""

import re

import pytest

ROWS = [
    {"core"},
    {"options", "statistics"},
    {"records", "synthetic"},
    {"cohort", "neural", "baselines", "cluster", "graph"},
    {"mimic", "segment", "automata", "metrics"},
    {"methods", "store"},
    {"model", "tables"},
    {"inference"},
    {"study"},
    {"publish"},
    {"report"},
    {"road.hpp"},
    {"sweep"},
    {"mpi", "slurm"},
    {"cli"},
]
HOMES = {
    r"torch/|ATen/|c10/|cuda_runtime|nccl\.h": "neural",
    r"highfive/|hdf5\.h|H5": "store",
    r"mpi\.h": "mpi",
    r"arrow/|parquet/|expat\.h|readstat\.h|minizip/|utf8proc\.h": "records",
    r"graphviz/|gvc\.h|cgraph\.h": "report",
}


@pytest.fixture(scope="module")
def sources(root):
    """(file, its module, its text)"""
    return [
        (path, path.relative_to(top).parts[0], path.read_text())
        for top in (root / "src", root / "include" / "pathsweep")
        for path in top.rglob("*")
        if path.suffix in {".cpp", ".hpp", ".cu", ".html"}
    ]


@pytest.fixture(scope="module")
def includes(sources):
    """(file, its module, a header that it includes)"""
    return [
        (path, module, header)
        for path, module, text in sources
        for header in re.findall(r'^#include [<"](.*)[>"]', text, re.MULTILINE)
    ]


def modules_with(sources, pattern):
    return {module for _, module, text in sources if re.search(pattern, text)}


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


def test_only_publish_knows_the_privacy_rule(sources, includes):
    assert modules_with(sources, "min_cell") == {"publish"}
    # Commands hand the rule from the options to publish. A page could apply it, and must not.
    users = {m for _, m, header in includes if re.match("pathsweep/publish/(rule|publish)", header)}
    assert users == {"publish", "road.hpp", "sweep"}
    assert not modules_with(sources, "pathsweep/road.hpp") - {"cli"}


def test_pages_and_tables_are_made_from_published_data_alone(sources):
    exact = r"EventLog|records::|inference::|automata::Study|mimic::Cohort"
    files = {
        path.stem for path, module, text in sources if module == "report" and re.search(exact, text)
    }
    assert files == {"patients"}


def test_the_library_prints_nothing(sources):
    # The supervisor is a program of its own, which runs inside a batch script.
    assert modules_with(sources, r"\bstd(err|out)\b|std::c(out|err)|fmt::print\b") - {"slurm"} == {
        "cli"
    }
