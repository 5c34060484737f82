"""From a list of PLAYERs and folders of submissions to entrants that are known to load."""

import collections
import logging
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpings.core.errors import UsageError, storable
from helpings.core.game import Game
from helpings.players import sources
from helpings.players.entrant import Entrant
from helpings.players.find import Player, find, path_of, split_label
from helpings.players.host import Host


def as_list(given: Any) -> list[Any]:
    """One thing where a list is expected is a list of one."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    return list(given) if is_many else [given]


def seated(host: Host, players: Sequence[Player], rivals: Set[Path] | None = None) -> list[Entrant]:
    """One entrant for each PLAYER, of which many may be the same. By default all are rivals."""
    rivals = _rivals(host.game, players) if rivals is None else rivals
    found = {player: find(host.game, player, rivals) for player in _distinct(players)}
    for entrant, reason in zip(found.values(), host.load_errors([*found.values()]), strict=True):
        if reason:
            raise UsageError(f"{entrant.name} cannot play. {reason}")
    return [found[player] for player in players]


def entered(
    host: Host, players: Sequence[Player], company: Sequence[Player]
) -> tuple[list[Entrant], list[Entrant], dict[str, str]]:
    """A tournament's entrants, its company, and why each other submission is not playable."""
    game = host.game
    listed: list[tuple[Player, bool]] = []
    for player in players:
        submissions = _submissions(game, player)
        listed += [(path, True) for path in submissions] or [(player, False)]
    rivals = _rivals(game, [*company, *(player for player, _ in listed)])
    found, unplayable = [], {}
    for player, submitted in listed:
        try:
            found.append((find(game, player, rivals), submitted))
        except UsageError as error:
            if not submitted:
                raise
            unplayable[storable(Path(str(player)).name)] = str(error)
    for folder in filter(None, (path_of(game, player) for player in players)):
        if folder.resolve() not in rivals:
            unplayable |= _leftovers(folder, rivals, [entrant for entrant, _ in found])
    everyone = named([entrant for entrant, _ in found])
    entrants, reasons = [], host.load_errors(everyone)
    for entrant, (_, submitted), reason in zip(everyone, found, reasons, strict=True):
        if not reason:
            entrants.append(entrant)
        elif submitted:
            unplayable[entrant.name] = reason
        else:
            raise UsageError(f"{entrant.name} cannot play. {reason}")
    versions = {entrant.name: entrant.version for entrant in entrants}
    mates = []
    for mate in seated(host, company, rivals):  # a name must mean one player's code
        while versions.setdefault(mate.name, mate.version) != mate.version:
            mate = replace(mate, name=f"{mate.name} (company)")
        mates.append(mate)
    return entrants, mates, unplayable


def _leftovers(folder: Path, entries: Set[Path], found: list[Entrant]) -> dict[str, str]:
    """Account for all else in a folder of submissions, so that nobody's work vanishes unnoticed."""
    used = {Path(e.folder, Path(name).parts[0]) for e in found for name in e.files}
    paths = [path for path in sorted(folder.iterdir()) if not sources.is_clutter(path)]
    others = [path for path in paths if path.resolve() not in entries]
    tries = {p: why for p in others if p not in used and (why := sources.why_no_player(p))}
    kinds = {
        "imported as helpers": [path.name for path in others if path in used],
        "no player in": [path.name for path in others if path not in [*used, *tries]],
    }
    words = "".join(f"; {kind}: {', '.join(names)}" for kind, names in kinds.items() if names)
    count = len(paths) - len(others) + len(tries)
    logging.getLogger("helpings").info("%s: %d submissions%s.", folder.name, count, storable(words))
    return {storable(path.name): storable(why) for path, why in tries.items()}


def _distinct(players: Sequence[Player]) -> list[Player]:
    for player in players:
        if not isinstance(player, Hashable):
            raise UsageError(f"A player is a name, a path or a class, not {player!r}.")
    return list(dict.fromkeys(players))


def _rivals(game: Game, players: Sequence[Player]) -> set[Path]:
    paths = (path_of(game, player) for player in _distinct(players))
    return {path.resolve() for path in paths if path}


def _submissions(game: Game, player: Player) -> list[Path]:
    """What a folder of submissions holds. Nothing, if `player` is a single player."""
    folder = path_of(game, player)
    if not folder or not folder.is_dir() or (folder / "Player.java").is_file():
        return []
    files = sources.player_files(folder, game.adapter.methods)
    folders = [path for path in sorted(folder.iterdir()) if _is_submission(game, path)]
    names = [path.name for path in files + folders]
    alone = len(files) == len(names) == 1  # and then a package, if it comes with data
    has_data = any(
        p.suffix not in (".py", ".md") and not sources.is_clutter(p) for p in folder.iterdir()
    )
    is_package = "__init__.py" in names or names == ["player.py"]
    is_package |= alone and (has_data or (folder / "__init__.py").is_file())
    return [] if is_package or split_label(player)[0] else sorted(files + folders)


def _is_submission(game: Game, path: Path) -> bool:
    if not path.is_dir() or sources.is_clutter(path):
        return False
    return (path / "Player.java").is_file() or bool(
        sources.player_files(path, game.adapter.methods)
    )


def named(entrants: list[Entrant]) -> list[Entrant]:
    """Tell namesakes apart: by their folders where those differ, and else by number."""
    homes = collections.defaultdict(set)
    for entrant in entrants:
        homes[entrant.name].add(Path(entrant.source).parent.name)
    taken: dict[str, Entrant] = {}
    for entrant in entrants:
        home = Path(entrant.source).parent.name
        name = stem = (
            f"{home}/{entrant.name}" if home and len(homes[entrant.name]) > 1 else entrant.name
        )
        copy = 1
        while name in taken:
            copy += 1
            name = f"{stem} ({copy})"
        taken[name] = replace(entrant, name=name)
    return list(taken.values())
