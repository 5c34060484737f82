"""Ice Cream as the rest of helpings meets it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from helpings import games
from helpings.core.engine import Engine
from helpings.core.errors import unknown
from helpings.core.game import Column, Display, Game, Option, Setting
from helpings.core.learning import LearningEngine
from helpings.core.review import Review
from helpings.core.seat import Floats
from helpings.icecream.adapter import IceCreamAdapter
from helpings.icecream.constants import CELLS, FLAVOR_COUNTS, TURNS

_HERE = Path(__file__).parent


def check_flavors(flavors: Any) -> tuple[int, list[float]]:
    if flavors not in FLAVOR_COUNTS:
        raise unknown("number of flavors", flavors, FLAVOR_COUNTS)
    return int(flavors), [int(flavors)]


def _gain(totals: Mapping[str, Floats], seating: str, setting: Setting) -> Floats | None:
    """What each player's tablemates took, less what they take whoever they sit with."""
    own, mates, players = totals["individual"], totals["tablemates"], len(totals["score"])
    if seating == "self":
        return None
    if seating == "company" or players == 1:
        return mates - float(mates.mean())
    size = setting.size
    seats_each = np.bincount(np.arange(size) % setting.teams % players)
    copies = seats_each @ (seats_each - 1) / (size * (size - 1)) if size > 1 else 1
    usual: Floats = copies * own + (1 - copies) * (own.sum() - own) / (players - 1)
    return mates - usual


def _engine() -> type[Engine]:
    from helpings.icecream.engine import IceCreamEngine

    return IceCreamEngine


def _learning() -> type[LearningEngine]:
    from helpings.icecream.learning import IceCreamLearning

    return IceCreamLearning


def _review() -> Review:
    from helpings.icecream import review

    return review


def _display() -> Display:
    from helpings.icecream.display import frames

    return frames


GAME = Game(
    name="icecream",
    title="Ice Cream",
    max_size=TURNS,
    size=4,
    builtins={
        "random": "a random legal spoonful, or a random pass one time in twenty",
        "greedy": "the legal spoonful with the best mean points, until none fits",
        "champion": "infers tastes, prices the flavors, and gives way to those who give way",
        "strangers": "a player with habits of its own, drawn afresh for each seat of each game",
        "unseen": "the same, with habits from other ranges: for testing, never for training",
    },
    populations=("strangers", "unseen"),
    builtins_code=_HERE / "players",
    baseline="greedy",
    score_range=lambda setting: CELLS / setting.size * setting.spec[1],
    adapter=IceCreamAdapter,
    engine=_engine,
    options=(Option("flavors", FLAVOR_COUNTS[-1], "the number of flavors", check_flavors),),
    columns=(
        Column("individual", "own", "Its own points"),
        Column("tablemates"),
        Column(
            "tablemates_gain",
            "mates gain",
            "What its tablemates score beyond their usual",
            "+z,.0f",
            _gain,
        ),
    ),
    cooperative=True,
    deals=20,
    sizes=(2, 4, 8),
    demo={"deals": 8, "size": 4, "tables": "self"},
    awkward=(
        {"size": 4},
        {"size": 1, "flavors": FLAVOR_COUNTS[0]},  # alone, down to the last cell
        {"size": 7, "flavors": FLAVOR_COUNTS[-3]},  # ice cream is left over
        {"size": TURNS},
    ),
    starter=_HERE / "starter.py",
    display=_display,
    review=_review,
    learning=_learning,
)
games.register(GAME)
