"""Where games are registered."""

from importlib import import_module
from typing import cast

from helpings.core.errors import unknown
from helpings.core.game import Game

PACKAGES = {"fruit": "helpings.fruit", "icecream": "helpings.icecream"}


def load(name: str) -> Game:
    if name not in PACKAGES:
        raise unknown("game", name, PACKAGES)
    return cast(Game, import_module(f"{PACKAGES[name]}.game").GAME)
