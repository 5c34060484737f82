"""Faults grouped by kind, place and cause, so that a rare one is not buried under a common one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from helpings.core.errors import printable
from helpings.core.faults import Fault
from helpings.core.files import quoted


@dataclass
class FaultGroup:
    player: str
    game: int  # where the example happened
    example: Fault  # the first
    count: int = 0

    def command(self, folder: Path) -> str:
        """Replays the example into the player."""
        where = ["--game", self.game, "--seat", self.example.seat, "--move", self.example.move]
        return " ".join(["helpings", "debug", quoted(folder), *map(str, where)])


def _cause(fault: Fault) -> str:
    """What tells faults of one kind and place apart, less what differs from game to game."""
    if fault.kind == "crash":  # the exception's name
        return named[0] if (named := re.match(r"[\w.$<>]+(?=:|\. |$)", fault.message)) else ""
    return fault.message if fault.kind in ("timeout", "died") else ""


def grouped(faults: Iterable[tuple[str, int, Fault]]) -> list[FaultGroup]:
    """Group (player, game, fault). Each player's commonest comes first, and a forfeit last."""
    groups: dict[tuple[str, ...], FaultGroup] = {}
    for player, game, fault in faults:
        key = player, fault.kind, fault.place, _cause(fault)
        if key not in groups:
            groups[key] = FaultGroup(player, game, fault)
        group = groups[key]
        group.count += 1
        if game < group.game:
            group.game, group.example = game, fault
    return sorted(
        groups.values(),
        key=lambda g: (g.player, g.example.kind == "forfeit", -g.count, g.game, g.example.move),
    )


def sheet(groups: Iterable[FaultGroup], folder: Path | None = None) -> str:
    """Plain text for a player's author. With a results folder, it says how to see each again."""
    paragraphs = []
    for group in groups:
        fault = group.example
        times = "once" if group.count == 1 else f"{group.count:,} times"
        place = f" ({fault.place})" if fault.place else ""
        lines = [fault.message, *fault.trace.removesuffix(fault.message + "\n").splitlines()]
        if folder and fault.kind != "forfeit":
            lines.append(f"To see it again: {group.command(folder)}")
        heading = f"{group.player}: {fault.kind}{place}, {times}"
        paragraphs.append("\n    ".join([heading, *lines]))
    return printable("\n\n".join(paragraphs))
