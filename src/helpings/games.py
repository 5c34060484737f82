"""Where games are registered."""

from importlib import import_module

from helpings.core.errors import unknown
from helpings.core.game import Game

_OURS = ("fruit", "icecream")
_games: dict[str, Game] = {}


def register(game: Game) -> None:
    """A game's file ends with this call."""
    _games[game.name] = game


def load(name: str) -> Game:
    if name in _OURS:
        import_module(f"helpings.{name}.game")
    if name not in _games and name not in (names := [game.name for game in every()]):
        raise unknown("game", name, names)
    return _games[name]


def every() -> list[Game]:
    """Ours, then those of any package that names a module under the entry point helpings.games."""
    from importlib.metadata import entry_points

    ours = [load(name) for name in _OURS]
    for entry in entry_points(group="helpings.games"):
        entry.load()
    return ours + [game for game in _games.values() if game.name not in _OURS]
