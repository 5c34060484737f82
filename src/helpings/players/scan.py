"""What a Python file defines and imports, found without running or even parsing it.

A syntax tree takes hundreds of times a file's size in memory, and a broken file has none.
"""

import enum
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

# Each closing quote is optional, so that a match never fails and the time stays linear.
_TEXT = re.compile(
    "|".join(
        [r"#[^\n]*"]
        + [rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}))*+(?:{q * 3})?" for q in "\"'"]
        + [rf"{q}(?:[^{q}\\\n]++|\\.)*+{q}?" for q in "\"'"]
    ),
    re.DOTALL,
)
_IMPORT = re.compile(r"\b(?:from\b([\w. \t]{1,300}?))?\bimport\b[ \t]*(\([^()]*\)|[^\n;]*)")
_CLASS = re.compile(r"(?m)^class[ \t]+(\w+)(.*+(?:\n(?![^\W\d]|@).*+)*+)")
_METHOD = re.compile(r"\bdef[ \t]+(\w+)")
_UNWRITTEN = re.compile(r"\bdef[ \t]+(\w+)[^\n]{0,300}\n\s*+raise NotImplementedError")


class Holds(enum.IntEnum):
    """How much of a player a file has."""

    NOTHING = enum.auto()
    BASE = enum.auto()  # a class with a player's method that cannot be constructed
    ATTEMPT = enum.auto()  # such as that method outside any class
    IMPORTED = enum.auto()  # the name Player, from another file
    CLASS = enum.auto()  # a player by another name
    PLAYER = enum.auto()


class Import(NamedTuple):
    dots: int
    parts: tuple[str, ...]  # the last may be a name within a module
    bound: str


class _Class(NamedTuple):
    name: str
    methods: set[str]
    unwritten: set[str]
    is_abstract: bool


class Source:
    def __init__(self, content: bytes) -> None:
        text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
        code = _TEXT.sub("", text).replace("\\\n", " ")
        self.imports = set(_imports(code))
        self._functions = set(re.findall(r"(?m)^def[ \t]+(\w+)", code))
        self._assigns = bool(re.search(r"(?m)^Player[ \t]*=", code))
        self._dataclass = "dataclass" in code  # which needs no __init__
        self._classes = [
            _Class(name, {*_METHOD.findall(b)}, {*_UNWRITTEN.findall(b)}, "abstractmethod" in b)
            for name, b in _CLASS.findall(code)
        ]

    def holds(self, methods: Collection[str]) -> Holds:
        found = [Holds.PLAYER if self._assigns else Holds.NOTHING]
        found += [Holds.IMPORTED for each in self.imports if each.bound == "Player"]
        found += [Holds.ATTEMPT for method in methods if method in self._functions]
        for name, own, unwritten, is_abstract in self._classes:
            if name == "Player" or not own.isdisjoint(methods):
                has_constructor = name == "Player" or "__init__" in own or self._dataclass
                if is_abstract or not unwritten.isdisjoint(methods) or not has_constructor:
                    found.append(Holds.BASE)
                else:
                    found.append(Holds.PLAYER if name == "Player" else Holds.CLASS)
        return max(found)


def _imports(code: str) -> Iterator[Import]:
    for match in _IMPORT.finditer(code):
        module = "".join((match[1] or "").split())
        dots = len(module) - len(module.lstrip("."))
        for words in filter(None, map(str.split, match[2].strip("()").split(","))):
            parts = [part for part in f"{module}.{words[0][:300]}".split(".") if part]
            if parts:
                yield Import(dots, tuple(parts), words[-1])


def without_java_comments(source: bytes) -> bytes:
    return re.sub(rb"(?s)//[^\n]*|/\*.*?(?:\*/|\Z)", b"", source)
