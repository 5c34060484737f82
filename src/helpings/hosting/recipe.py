"""How to start one player's processes."""

import msgspec


class Recipe(msgspec.Struct):
    code: str  # the folder that holds a copy of the player's own files
    words: list[str]  # a command, or for Python the arguments of `serve`
    readable: list[str]  # its runtime and libraries
    memory: int
    python: bool = False
    preload: list[str] = []  # libraries to import once, before forking
    may_fork: bool = False
    reusable: bool = False  # it can make itself fresh, so one process plays many games
