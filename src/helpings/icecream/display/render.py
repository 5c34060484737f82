"""A table as a spectator sees it: the top of the container, and the bowls near its holder."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from helpings.core.jit import Struct
from helpings.icecream import ceiling, rules
from helpings.icecream.constants import DEPTH, LENGTH, LETTERS, TURNS, WIDTH

_COLORS = [
    *("#f6e7b4", "#a8714a", "#f4a0b5", "#8fdcb8", "#8fa2ec", "#f7b24a"),
    *("#b5c95a", "#e56a6a", "#c69be0", "#7ccfe8", "#f3e04f", "#b8b2aa"),
]
_SHOWN = 12  # seats
_CELL, _LINE, _BAR = 24, 24, 384  # pixels


def _family(table: Struct) -> list[tuple[int, int, float]]:
    """Seats with their own points and their scores."""
    size = int(table["sight"]["size"])
    final, own, others = np.empty((3, size))
    rules.score(table, final, own, others)
    first = max(0, min(int(table["sight"]["seat"]) - _SHOWN // 2, size - _SHOWN))
    return [(seat, int(own[seat]), final[seat]) for seat in range(size)[first : first + _SHOWN]]


def _headline(sight: Struct) -> str:
    if sight["seat"] < 0:
        return "The game is over."
    turns = TURNS - TURNS % sight["size"]
    return (
        f"Turn {sight['turn'] + 1} of {turns}: seat {sight['seat']} has room for {sight['room']}."
    )


def text(table: Struct) -> str:
    """Each column is its top flavor and its height. x runs across, y down."""
    sight = table["sight"]
    lines = [_headline(sight)]
    for tops, heights in zip(sight["top"].T, sight["height"].T, strict=True):
        columns = zip(tops, heights, strict=True)
        lines.append(" ".join(f"{LETTERS[top]}{n}" if n else ".." for top, n in columns))
    letters = LETTERS[: sight["flavors"]]
    lines.append(" seat    own    score" + "".join(f"{letter:>5}" for letter in letters))
    for seat, own, score in _family(table):
        bowl = "".join(f"{cells:5}" for cells in sight["bowls"][seat, : len(letters)])
        lines.append(f"{'>' if seat == sight['seat'] else ' '}{seat:4} {own:6} {score:8.1f}{bowl}")
    return "\n".join(lines)


def picture(table: Struct) -> Image.Image:
    sight, family = table["sight"], _family(table)
    below = 48 + WIDTH * _CELL
    image = Image.new(
        "RGB",
        (max(608, 32 + LENGTH * _CELL), 16 * ((below + _LINE * len(family) + 47) // 16)),
        "#fbf8f1",
    )
    pen, font, ink = ImageDraw.Draw(image), ImageFont.load_default(14), "#222222"
    pen.text((16, 10), _headline(sight), ink, font)
    pen.rectangle((14, 34, 16 + LENGTH * _CELL, 36 + WIDTH * _CELL), "#3a3633")
    for (x, y), height in np.ndenumerate(sight["height"].astype(int)):
        if height:  # lower columns are drawn smaller, as if farther away
            left, top, gap = 16 + x * _CELL, 36 + y * _CELL, (DEPTH - height + 1) // 2
            box = left + gap, top + gap, left + _CELL - 2 - gap, top + _CELL - 2 - gap
            pen.rectangle(box, _COLORS[sight["top"][x, y]])
            pen.text((left + 12, top + 11), str(height), ink, font, "mm")
    columns = (16, 456, 528)
    for x, title in zip((*columns, 60), ("seat", "own", "score", "bowl"), strict=True):
        pen.text((x, below), title, ink, font)
    scale = _BAR / ceiling.appetite(int(sight["size"]))
    for i, (seat, own, score) in enumerate(family):
        y = below + (i + 1) * _LINE
        if seat == sight["seat"]:
            pen.rectangle((8, y - 3, 599, y + 20), "#ffe9a8")
        for x, figure in zip(columns, (seat, own, f"{score:.1f}"), strict=True):
            pen.text((x, y), str(figure), ink, font)
        pen.rectangle((60, y, 60 + _BAR, y + 17), "white", "#d5cfc2")
        bowl = sight["bowls"][seat]
        for color, cells, end in zip(_COLORS, bowl, bowl.cumsum(), strict=True):
            if cells:
                pen.rectangle((60 + (end - cells) * scale, y, 60 + end * scale, y + 17), color)
    return image
