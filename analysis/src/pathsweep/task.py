"""One task's arrays, read when they are asked for."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathsweep.errors import MissingData
from pathsweep.store import StoreFile

if TYPE_CHECKING:
    import networkx as nx

SEARCH = "search_"
NEEDS = {
    "embedding": "run.keep_embeddings = true, and a method that makes an embedding",
    "search_chosen": "method.cluster.keep_search = true, and a method that clusters",
    "true_labels": "records with a truth",
    "true_edges": "records with a true graph",
    "codes": "run.keep_embeddings = true, in a run after release 0.1.0",
    "record_starts": "a run after release 0.1.0",
    "stage_codes": "real records, or run.keep_embeddings = true",
    "code_names": "real records, or run.keep_embeddings = true",
    "input_rows": "real records",
    "reference_frequencies": "a [reference] in the job",
}


class Task:
    """A row of `Sweep.tasks`. An array that the task lacks raises MissingData."""

    def __init__(self, file: StoreFile, position: int, row: Callable[[], pd.Series[Any]]) -> None:
        self._file = file
        self._position = position
        self._row = row

    @cached_property
    def row(self) -> pd.Series[Any]:
        """Made on demand, as it takes far longer than reading an array."""
        return self._row()

    def __repr__(self) -> str:
        return f"<Task {self.row['task']}: {self.row['method']}, {self.row['status']}>"

    @property
    def labels(self) -> NDArray[np.int32]:
        """Each event's inferred stage, from 0."""
        return self.array("labels")

    @property
    def true_labels(self) -> NDArray[np.int32]:
        return self.array("true_labels")

    @property
    def embedding(self) -> NDArray[np.float32]:
        """A row for each event."""
        return self._matrix("embedding")

    @property
    def loss(self) -> NDArray[np.float32]:
        """The method's objective as the fit went; empty for a method without one."""
        return self.array("loss")

    @property
    def code_names(self) -> list[str]:
        """The codes that the array `stage_codes` numbers, each with its title if it has one."""
        text = self.array("code_names").astype(np.uint8).tobytes().decode(errors="replace")
        return text.split("\0")[:-1]

    @property
    def graph(self) -> nx.DiGraph[int]:
        """The inferred pathway. Its vertices are all the stages, and each edge has a `weight`."""
        graph = self._graph("edges", "stages")
        for (source, target), weight in zip(
            self._matrix("edges").tolist(), self.array("edge_weights").tolist(), strict=True
        ):
            graph[source][target]["weight"] = weight
        return graph

    @property
    def true_graph(self) -> nx.DiGraph[int]:
        return self._graph("true_edges", "true_stages")

    @property
    def search(self) -> pd.DataFrame:
        """A row for each clustering setting that was tried."""
        chosen = self.array("search_chosen")
        names = [name for name in self._file.array_names if name.startswith(SEARCH)]
        columns = {name.removeprefix(SEARCH): self.array(name) for name in names if self.has(name)}
        return pd.DataFrame(columns | {"chosen": chosen != 0})

    def has(self, name: str) -> bool:
        return bool(self._file.places(name)[self._position, 2])

    def array(self, name: str) -> NDArray[Any]:
        """Any array of docs/store.md; one-dimensional if it has one column."""
        matrix = self._matrix(name)
        return matrix[:, 0] if matrix.shape[1] == 1 else matrix

    def _matrix(self, name: str) -> NDArray[Any]:
        matrix = self._file.array(name, self._position)
        if matrix is not None:
            return matrix
        if self.row["status"] != "done":
            cause = f"its status is {self.row['status']}"
        elif name in NEEDS:
            cause = f"that needs {NEEDS[name]}"
        else:
            cause = f"the store's arrays are {', '.join(self._file.array_names)}"
        raise MissingData(f"{self._file.path}: task {self.row['task']} has no {name}: {cause}")

    def _graph(self, edges: str, size: str) -> nx.DiGraph[int]:
        import networkx as nx

        pairs = self._matrix(edges).tolist()
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from(range(int(self._file.tasks[size].to_numpy()[self._position])))
        graph.add_edges_from(pairs)
        return graph
