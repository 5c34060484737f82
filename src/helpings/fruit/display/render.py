"""A table as a spectator sees it: the diners around the chooser, and the bowl going round."""

from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from helpings.core.jit import Struct
from helpings.fruit import rules
from helpings.fruit.constants import NAMES

_COLORS = [
    *("#d9412f", "#f2cf3d", "#8e1b3a", "#8a5a33", "#32305e", "#a4689f"),
    *("#6b3fb0", "#b5dd9a", "#5fb3b3", "#ee9530", "#4f9a2f", "#f3a6b8"),
]
_SHOWN = 16  # diners
_LINE, _BAR = 24, 216  # pixels


class _Diner(NamedTuple):
    seat: int
    bowls: list[list[int] | None]  # one for each helping
    score: int


def _diners(table: Struct) -> list[_Diner]:
    size = int(table["size"])
    first = max(0, min(int(table["seat"]) - _SHOWN // 2, size - _SHOWN))
    return [
        _Diner(
            seat,
            [
                table["bowls"][helping, number].tolist() if number >= 0 else None
                for helping, number in enumerate(table["taken"][:, seat])
            ],
            rules.score(table, seat),
        )
        for seat in range(first, min(first + _SHOWN, size))
    ]


def _offer(table: Struct) -> list[int] | None:
    if table["seat"] < 0:
        return None
    return list(table["bowls"][table["helping"], table["number"]].tolist())


def _headline(table: Struct) -> str:
    seat, helping, number = table["seat"], table["helping"], table["number"]
    if seat < 0:
        return "The game is over."
    worth = rules.worth(table["bowls"][helping, number], table["points"][seat])
    return (
        f"Helping {helping + 1}: seat {seat} is offered a bowl worth {worth}, "
        f"with {rules.left(table)} to come."
    )


def text(table: Struct) -> str:
    def spell(bowl: list[int] | None) -> str:
        counts = zip(NAMES, bowl or [], strict=False)
        return " ".join(f"{count}{name[0]}" for name, count in counts if count) or "-"

    lines = [_headline(table), f"On offer: {spell(_offer(table))}", " seat   score  bowls"]
    for seat, bowls, score in _diners(table):
        mark = ">" if seat == table["seat"] else " "
        lines.append(f"{mark}{seat:4} {score:7}  {' | '.join(map(spell, bowls))}")
    return "\n".join(lines)


def picture(table: Struct) -> Image.Image:
    diners = _diners(table)
    image = Image.new("RGB", (608, 16 * ((_LINE * len(diners) + 175) // 16)), "#fbf8f1")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(14)

    def write(x: int, y: int, words: object) -> None:
        pen.text((x, y), str(words), "#222222", font)

    def bar(x: float, y: int, bowl: list[int] | None) -> None:
        pen.rectangle((x, y, x + _BAR, y + 17), outline="#d5cfc2")
        for color, count in zip(_COLORS, bowl or [], strict=False):
            if bowl and count:
                pen.rectangle((x, y, (x := x + _BAR * count / sum(bowl)), y + 17), color)

    write(16, 10, _headline(table))
    write(16, 38, "on offer")
    bar(80, 38, _offer(table))
    for x, title in ((16, "seat"), (80, "first helping"), (308, "second helping"), (536, "score")):
        write(x, 72, title)
    for i, (seat, bowls, score) in enumerate(diners):
        y = 96 + i * _LINE
        if seat == table["seat"]:
            pen.rectangle((8, y - 3, 599, y + 20), "#ffe9a8")
        write(16, y, seat)
        bar(80, y, bowls[0])
        bar(308, y, bowls[1])
        write(536, y, score)
    for fruit, (name, color) in enumerate(zip(NAMES, _COLORS, strict=True)):
        x, y = 16 + fruit // 2 * 98, image.height - 50 + fruit % 2 * 22
        pen.rectangle((x, y + 3, x + 11, y + 14), color)
        write(x + 16, y, name)
    return image
