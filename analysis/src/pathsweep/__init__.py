"""Treatment pathways from patient records.

    result = pathsweep.infer(frame, patient="id", time="date", code="drug")
    result.stages, result.edges, result.labels
    result.report("folder")

`load` opens what the commands wrote: an output folder, a saved model, or the stores of sweeps.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pathsweep.errors import InputError, MissingData, StoreError, UnfinishedWarning, WorkFailed
from pathsweep.loading import load
from pathsweep.result import Figure, Inspection, Model, Result

if TYPE_CHECKING:
    from pathsweep.commands import automaton, infer, inspect, label
    from pathsweep.sweep import Sweep
    from pathsweep.task import Task

__all__ = [
    "Figure",
    "InputError",
    "Inspection",
    "MissingData",
    "Model",
    "Result",
    "StoreError",
    "Sweep",
    "Task",
    "UnfinishedWarning",
    "WorkFailed",
    "automaton",
    "infer",
    "inspect",
    "label",
    "load",
]

# These load the engine, or h5py and networkx, so each is imported when it is first used.
_MODULE_OF = {
    **dict.fromkeys(("automaton", "infer", "inspect", "label"), "commands"),
    "Sweep": "sweep",
    "Task": "task",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'pathsweep' has no attribute {name!r}")
        return getattr(import_module(f"pathsweep.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
