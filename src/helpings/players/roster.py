"""From a list of PLAYERs and folders of submissions to entrants that are known to load."""

import collections
import itertools
import logging
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpings.core.errors import UsageError, storable
from helpings.core.game import Setting
from helpings.core.seat import Json
from helpings.players import entries, tryout
from helpings.players.entrant import Entrant
from helpings.players.find import Player, find, is_folder, path_of, split_label, swept
from helpings.players.host import Host
from helpings.players.imports import is_library
from helpings.players.python import PythonPlayer
from helpings.sandbox import machine

_PIP_NAMES = {
    "cv2": "opencv-python",
    "PIL": "pillow",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
}


def as_list(given: Any) -> list[Any]:
    """One thing where a list is expected is a list of one."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    return list(given) if is_many else [given]


def seated(host: Host, players: Sequence[Player], rivals: Collection[Path] = ()) -> list[Entrant]:
    """One entrant for each PLAYER, of which many may be the same."""
    found = {player: find(host.game, player, rivals) for player in _distinct(players)}
    loaded = _loaded(host, [*found.values()])
    return [_required(found[player], loaded[found[player]]) for player in players]


def entered(
    host: Host,
    players: Sequence[Player],
    company: Sequence[Player],
    grid: Sequence[Setting],
    unguarded: bool,
) -> tuple[list[Entrant], list[Entrant], dict[str, str]]:
    """A tournament's entrants, its company, and why each other submission is not playable."""
    found, rivals = _found(host, players, unguarded)
    everyone = named([entrant for entrant, _ in found])
    submitted = [e for e, (_, is_submitted) in zip(everyone, found, strict=True) if is_submitted]
    chosen = [entrant for entrant in everyone if entrant not in submitted]
    tried = _loaded(host, chosen)
    for entrant, outcome in tried.items():
        _required(entrant, outcome)
    if submitted:
        tried |= _loaded(host, submitted, tryout.starts(host, grid))
    outcomes = {entrant: tried[entrant] for entrant in everyone}  # in their own order again
    entrants = [outcome for outcome in outcomes.values() if isinstance(outcome, Entrant)]
    unplayable = {e.name: str(why) for e, why in outcomes.items() if isinstance(why, UsageError)}
    _list_missing_packages(everyone)
    versions = {entrant.name: entrant.version for entrant in entrants}
    mates = []
    for mate in seated(host, company, rivals):  # a name must mean one player's code
        while versions.setdefault(mate.name, mate.version) != mate.version:
            mate = replace(mate, name=f"{mate.name} (company)")
        mates.append(mate)
    return entrants, mates, unplayable


def _found(
    host: Host, players: Sequence[Player], unguarded: bool
) -> tuple[list[tuple[Entrant, bool]], set[Path]]:
    """Each entrant and whether it came from a folder of submissions, and where those lie."""
    game = host.game
    classes = {
        player: (path, found)
        for player in _distinct(players)
        if (path := path_of(game, player)) and is_folder(path) and not split_label(player)[0]
        if (found := entries.class_at(game, path))
    }
    rivals = set[Path]()
    if classes and not unguarded:
        machine.require_guards()
    for path, each in classes.values():
        host.private += [] if unguarded else [path]
        items = [item for name, item in each.entries.items() if name not in each.helpers.items]
        rivals |= {item.path for item in items if item.path}
    entrants = list[tuple[Entrant, bool]]()
    for player in itertools.chain.from_iterable(map(swept, players)):
        if player in classes:
            entrants += [
                (replace(entrant, needs_guards=not unguarded), True)
                for entrant in entries.submitted(game, *classes[player], rivals)
            ]
            continue
        entrants.append((entrant := find(game, player, rivals), False))
        if isinstance(entrant, PythonPlayer) and Path(entrant.source).is_dir():
            notice = "%s is read as one player, in %s."
            logging.getLogger("helpings").info(notice, entrant.name, storable(entrant.entry[-1]))
    return entrants, rivals


def _loaded(
    host: Host, entrants: Sequence[Entrant], starts: Sequence[Json] = ()
) -> dict[Entrant, Entrant | UsageError]:
    files = host.try_each(
        entrants, lambda e: (e.constructed(host, starts) if starts else e.loaded(host)).files
    )
    return {
        e: own if isinstance(own, UsageError) else replace(e, files=own) if own else e
        for e, own in zip(entrants, files, strict=True)
    }


def _required(entrant: Entrant, outcome: Entrant | UsageError) -> Entrant:
    if isinstance(outcome, UsageError):
        raise UsageError(f"{entrant.name} cannot play. {outcome}")
    return outcome


def _list_missing_packages(entrants: Sequence[Entrant]) -> None:
    users = collections.defaultdict(list)
    for player in [entrant for entrant in entrants if isinstance(entrant, PythonPlayer)]:
        paths = [*player.files, *player.beside]
        stems = {part.removesuffix(".py") for path in paths for part in path.lower().split("/")}
        for name in player.libraries:
            is_a_file = name.lower() in stems
            if name.isidentifier() and len(name) < 60 and not (is_library(name) or is_a_file):
                users[name].append(player.name)
    if users:
        logging.getLogger("helpings").warning(
            "Imported, but not installed: %s. A name may be a file that was not handed in. For "
            "those that are packages you trust, run: pip install %s",
            "; ".join(f"{name} ({', '.join(users[name])})" for name in sorted(users)),
            " ".join(_PIP_NAMES.get(name, name) for name in sorted(users)),
        )


def _distinct(players: Sequence[Player]) -> list[Player]:
    for player in players:
        if not isinstance(player, Hashable):
            raise UsageError(f"A player is a name, a path or a class, not {player!r}.")
    return list(dict.fromkeys(players))


def named(entrants: list[Entrant]) -> list[Entrant]:
    """Tell namesakes apart: by their folders where those differ, and else by number."""
    homes = collections.defaultdict(set)
    for entrant in entrants:
        homes[entrant.name].add(_home(entrant))
    taken: dict[str, Entrant] = {}
    for entrant in entrants:
        home = _home(entrant)
        name = stem = (
            f"{home}/{entrant.name}" if home and len(homes[entrant.name]) > 1 else entrant.name
        )
        copy = 1
        while name in taken:
            copy += 1
            name = f"{stem} ({copy})"
        taken[name] = replace(entrant, name=name)
    return list(taken.values())


def _home(entrant: Entrant) -> str:
    return Path(entrant.source.replace(entries.WITHIN, "/")).parent.name
