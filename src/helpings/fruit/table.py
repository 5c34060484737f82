"""One game, move by move, for the referee."""

from typing import Annotated

import msgspec
import numpy as np

from helpings.core.errors import Foul
from helpings.core.game import Json, Move, Record
from helpings.core.seat import brief
from helpings.core.streams import Keys
from helpings.fruit import deal, loop, players, rules
from helpings.fruit.shape import MAX_DINERS
from helpings.fruit.sight import SEEN, catch_up


class Table:
    def __init__(self, given: object, keys: Keys, number: int) -> None:
        self.state = np.zeros(1, rules.TABLE)[0]
        deal.read(self.state, given)
        self.size = int(self.state["size"])
        self._minds = np.zeros(self.size, players.MIND)
        self._seen = np.empty((self.size, self.size + 1), SEEN)
        loop.start(self.state, self._minds)

    @property
    def seat(self) -> int:
        return int(self.state["seat"])

    def points(self, seat: int) -> list[int]:
        return list(self.state["points"][seat].tolist())

    def message(self, told: int) -> tuple[Json, int]:
        seat = self.seat
        sight, seen = self._minds[seat]["sight"], self._seen[seat]
        catch_up(self.state, sight, seen)
        count = int(sight["count"])
        return {
            "helping": int(sight["helping"]),
            "left": int(sight["left"]),
            "bowl": seen[count - 1]["bowl"].tolist(),
            "kept": self.state["taken"][:, seat].tolist(),
            "seen": [
                {"helping": helping, "number": number, "bowl": bowl.tolist()}
                for helping, number, bowl in seen[told:count].tolist()
            ],
        }, count

    def advice(self, builtin: int) -> Move:
        builtins = np.full(self.size, builtin, np.int8)
        return loop.play_on(self.state, self._minds, self._seen, builtins, True)

    def check(self, move: Move) -> None:
        if not isinstance(move, bool):
            message = f"Expected true to keep the bowl or false to pass it, not {brief(move)}."
            raise Foul("malformed", message)

    def play(self, move: Move) -> None:
        self.check(move)
        rules.play(self.state, move)

    def forfeit(self) -> None:
        """A fault counts as passing the bowl on."""
        rules.play(self.state, False)

    def record(self) -> Record:
        return np.array(self.state["taken"][:, : self.size]).ravel()

    def recorded(self, record: Record) -> Move:
        if len(record) != 2 * self.size:
            raise Foul("malformed", "Each seat must have a bowl in each of two helpings.")
        return loop.recorded(self.state, record)

    def outcome(self) -> Json:
        return {
            "scores": [rules.score(self.state, seat) for seat in range(self.size)],
            "deal": deal.write(self.state),
            "taken": self.record().reshape(2, -1).tolist(),
        }


_Taken = list[Annotated[int, msgspec.Meta(ge=0, lt=MAX_DINERS)]]


def read_record(replay: Json) -> Record:
    first, second = msgspec.convert(replay.get("taken"), tuple[_Taken, _Taken])
    return np.array(first + second, np.int16)
