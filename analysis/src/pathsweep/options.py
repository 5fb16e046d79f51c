"""Keyword arguments as a command's words. Names, help and defaults are the command's own."""

import json
import os
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from pathsweep.engine import native
from pathsweep.errors import InputError

# The options whose file has two columns, so that a dict can stand for it.
PAIR_COLUMNS = {
    "mapping": ("code", "symbol"),
    "pin": ("code", "stage"),
    "examples": ("row", "stage"),
    "names": ("stage", "name"),
}


class Key(NamedTuple):
    name: str
    help: str
    allowed: str
    default: str  # in TOML


@dataclass(frozen=True)
class Flag:
    name: str
    value: str  # as in --help: "COL", "FROM,TO", or "" for a switch
    help: str
    key: Key | None
    repeatable: bool

    @property
    def keyword(self) -> str:
        return self.name.replace("-", "_")

    @property
    def annotation(self) -> str:
        """The type of its argument. Aliases are those of commands.py."""
        if self.name == "set":
            return "Mapping[str, object] | None"
        if not self.value:
            return "bool | None"
        if self.name in PAIR_COLUMNS:
            return "Pairs | None"
        if self.value in ("FILE", "DIR"):
            return "Source | None" if self.name != "out" else "FilePath | None"
        one = {"N": "int", "K": "int", "DAYS": "float", "COL": "str", "NAME": "str"}
        kind = "Values" if "," in self.value else one.get(self.value, "str | int")
        return f"{kind} | Iterable[{kind}] | None" if self.repeatable else f"{kind} | None"

    def describe(self) -> str:
        if self.name == "set":
            return 'Any key of docs/options.md, as in set={"graph.rule": "evidence"}'
        if self.name == "out":
            return "A folder to write the report to at once"
        text = self.help or (self.key.help if self.key else "")
        details = [self.key.allowed] if self.key and self.key.allowed else []
        if self.key and self.key.default not in ('""', "[]"):
            details.append(f"default {self.key.default}")
        return f"{text} ({'; '.join(details)})" if details else text

    def words(self, given: Any) -> list[str]:
        if not self.value:
            if not isinstance(given, bool | np.bool_):
                raise InputError(f"{self.keyword}: {given!r} is neither True nor False")
            return [f"--{self.name}"] if given else []
        values = _as_list(given) if self.repeatable else [given]
        if "," in self.value and not any(_is_list(v) or "," in str(v) for v in values):
            values = [values] if values else []  # between=("a", "b") is one pair
        return [word for value in values for word in (f"--{self.name}", _spelled(value))]


class Options:
    """What one command takes. The keys include those of `method`, if one is named."""

    def __init__(self, command: str, method: object = None) -> None:
        self.command = command
        chosen = [f"--set=method.name={method}"] if method in native().method_names() else []
        declared = native().describe(command, chosen)
        self.keys = {key[0]: Key(*key) for key in declared["keys"]}
        flags = [
            Flag(name, value, help, self.keys.get(key), repeatable)
            for name, value, help, key, repeatable in declared["flags"]
        ]
        self.flags = {flag.keyword: flag for flag in flags if flag.name != "help"}

    def words(self, given: Mapping[str, Any]) -> list[str]:
        """A keyword is a flag, or a key with dots or with _ for them. None means the default."""
        words: list[str] = []
        settings = dict(given.get("set") or {})
        key_of = {name.replace(".", "_"): name for name in self.keys}
        for keyword, value in given.items():
            if value is None or keyword == "set":
                continue
            if keyword in self.flags:
                words += self.flags[keyword].words(value)
            elif keyword in key_of or "." in keyword:
                settings[key_of.get(keyword, keyword)] = value
            else:
                close = get_close_matches(keyword, [*self.flags, *key_of], 1)
                listed = f"help(pathsweep.{self.command}) lists the options"
                remedy = f"did you mean {close[0]}?" if close else listed
                raise InputError(f"{self.command}: there is no option {keyword!r}\n  {remedy}")
        return words + [f"--set={key}={_toml(value)}" for key, value in settings.items()]

    def documentation(self) -> str:
        entries = (
            textwrap.fill(f"{keyword}: {flag.describe()}", 96, subsequent_indent="    ")
            for keyword, flag in self.flags.items()
        )
        return "Options:\n" + textwrap.indent("\n".join(entries), "    ")


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _as_list(value: Any) -> list[Any]:
    return list(value) if _is_list(value) else [value]


def _spelled(value: Any) -> str:
    if _is_list(value):
        return ",".join("" if part is None else _spelled(part) for part in value)
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def _toml(value: object) -> str:
    """JSON spells numbers, texts and lists as TOML does."""

    def plain(other: Any) -> object:
        if isinstance(other, np.generic):
            return other.item()
        return list(other) if _is_list(other) else _spelled(other)

    return json.dumps(value, default=plain, ensure_ascii=False)
