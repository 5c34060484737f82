"""Entries that may not be their authors' own work. Only whoever runs the tournament is told."""

import collections
import hashlib
import re
from collections.abc import Iterator, Sequence

from helpings.analysis.results import Results
from helpings.players.entrant import Entrant

_COMMENTS = {".py": rb"#[^\n]*", ".java": rb"(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|\bpackage\b[^;]*"}
_MOST_GAMES = 5_000
# A player is judged once the baseline has differed from the champion in this many of its moves.
_ENOUGH = 150
_SUSPECT = 0.03  # of the baseline's differences. docs/submissions.md has the calibration


def notices(results: Results, entrants: Sequence[Entrant]) -> Iterator[str]:
    hosted = {number: entrant for number, entrant in enumerate(entrants) if entrant.hosted}
    alike = collections.defaultdict[object, dict[str, str]](dict)
    for entrant in hosted.values():
        alike[_bare_code(entrant)].setdefault(entrant.source, entrant.name)
    for names in alike.values():
        if len(names) > 1:
            yield f"Comments aside, these have the same code: {', '.join(names.values())}."
    for number, (moves, own, usual) in differences(results, list(hosted), _SUSPECT).items():
        if own + 1.5 <= _SUSPECT * usual:  # so a short run needs 50 such moves, all alike
            yield (
                f"{hosted[number].name} made the champion's move {moves - own:,} times in "
                f"{moves:,}, where {results.game.baseline} would have {moves - usual:,} times. "
                "Independent players come nowhere near that, so read its code."
            )


def _bare_code(entrant: Entrant) -> object:
    """Data counts too, since two teams may train the same program."""
    digests = []
    for path, text in entrant.files.items():
        if "__pycache__" not in path and not path.lower().endswith(("/", ".md", ".pdf")):
            if comments := _COMMENTS.get(path[path.rfind(".") :]):
                text = re.sub(comments, b"", text).translate(None, b" \t\r\n")
            digests.append(hashlib.sha256(text).digest())
    return frozenset(digests) or entrant.source, *entrant.parameters.items()


def differences(
    results: Results, entries: Sequence[int], of_interest: float = 1e9, enough: int = _ENOUGH
) -> dict[int, list[int]]:
    """For each entry: moves seen, and how often it and the baseline differed from the champion.

    An entry is dropped as soon as it differs too often to be `of_interest`.
    """
    game, tallies = results.game, {entry: [0, 0, 0] for entry in entries}
    champion, baseline = game.builtin(game.champion), game.builtin(game.baseline)
    undecided = {*entries} if champion != baseline else set()
    for _, _, seated, (_, engine, record, _, notes) in results.each_stored(_MOST_GAMES, undecided):
        faults = {fault.move for fault in notes.faults}
        for number, action in enumerate(engine.walk(record)):
            entry = seated[engine.movers.item(0)]
            if entry in undecided:
                best, tally = engine.advice(0, champion), tallies[entry]
                tally[0] += 1
                tally[1] += action != best or number in faults
                tally[2] += engine.advice(0, baseline) != best
                if tally[2] >= enough or tally[1] > of_interest * enough:
                    undecided.remove(entry)
    return tallies
