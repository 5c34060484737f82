"""Checks that every game's deal files share."""

import os
from collections.abc import Mapping
from typing import Any

import msgspec

from helpings.core.errors import UsageError, whole
from helpings.core.files import read_json


def given(deal: Any) -> Any:
    """The deal in what a user names: a deal or a replay, or the path of one."""
    found = read_json(deal, "deal") if isinstance(deal, str | os.PathLike) else deal
    return dict(found).get("deal", dict(found)) if isinstance(found, Mapping) else found


def parse[T](deal: object, shape: type[T], game: str) -> T:
    if isinstance(deal, dict) and deal.get("game") != game:
        raise UsageError(f"The deal must have the key 'game', which must be {game!r} here.")
    try:
        return msgspec.convert(deal, shape)
    except msgspec.ValidationError as error:
        raise UsageError(f"The deal is malformed: {error}.") from None


def check_points(points: list[list[int]], kinds: int, max_size: int) -> None:
    whole("The number of seats in the deal's 'points'", len(points), 1, max_size)
    for seat, ranking in enumerate(points):
        if sorted(ranking) != list(range(1, kinds + 1)):
            raise UsageError(f"The deal's points[{seat}] must hold each of 1 to {kinds} once.")
