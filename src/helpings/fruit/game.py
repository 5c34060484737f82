"""Fruit Salad as the rest of helpings meets it."""

from pathlib import Path
from typing import Any

from helpings import games
from helpings.core.engine import Engine
from helpings.core.errors import whole
from helpings.core.game import Display, Game, Option
from helpings.core.learning import LearningEngine
from helpings.core.review import Review
from helpings.fruit import markets
from helpings.fruit.adapter import FruitAdapter
from helpings.fruit.constants import FRUITS, MAX_DINERS, MAX_PIECES

_HERE = Path(__file__).parent


def _bowl(pieces: Any) -> tuple[int, list[float]]:
    pieces = whole("The number of pieces in a bowl", pieces, 1, MAX_PIECES)
    return pieces, [pieces]


def _engine() -> type[Engine]:
    from helpings.fruit.engine import FruitEngine

    return FruitEngine


def _learning() -> type[LearningEngine]:
    from helpings.fruit.learning import FruitLearning

    return FruitLearning


def _review() -> Review:
    from helpings.fruit import review

    return review


def _display() -> Display:
    from helpings.fruit.display import frames

    return frames


GAME = Game(
    name="fruit",
    title="Fruit Salad",
    max_size=MAX_DINERS,
    size=13,
    builtins={
        "blind": "keeps the first bowl",
        "secretary": "passes 1/e of its bowls, then keeps the first that is as good as them all",
        "threshold": "keeps the first bowl that is worth more than 6.5 a piece",
        "champion": "infers what is left in the serving bowl, and keeps a bowl that beats waiting",
        "strangers": "a player with habits of its own, drawn afresh for each seat of each game",
        "unseen": "the same, with habits from other ranges: for testing, never for training",
    },
    populations=("strangers", "unseen"),
    builtins_code=_HERE / "players",
    baseline="threshold",
    score_range=lambda setting: 2 * setting.spec[1] * (FRUITS - 1),
    adapter=FruitAdapter,
    engine=_engine,
    options=(
        Option("bowl", 12, "the pieces in a bowl", _bowl),
        Option("market", "random", "random, uniform or a file", markets.resolve),
    ),
    demo={"deals": 2000},
    awkward=(
        {"size": 13, "bowl": 12},
        {"size": 1, "bowl": 12},
        {"size": 2, "bowl": 1},
        {"size": 6, "bowl": 12, "market": {"name": "one fruit", "weights": {"kiwi": 1}}},
        {"size": 6, "bowl": MAX_PIECES},
        {"size": MAX_DINERS, "bowl": 12},
    ),
    starter=_HERE / "starter.py",
    java=_HERE / "java",
    display=_display,
    review=_review,
    learning=_learning,
)
games.register(GAME)
