"""One game, move by move, for the referee."""

import msgspec
import numpy as np

from helpings.core.errors import Foul
from helpings.core.game import Json, Move, Record
from helpings.core.kernels import Struct, kernel
from helpings.core.seat import brief
from helpings.core.streams import Keys
from helpings.icecream import deal, loop, players, rules
from helpings.icecream.shape import HELPING, LENGTH, PASS, SPOON_XS, SPOON_YS, TURNS, WIDTH

_COLUMNS = LENGTH * WIDTH


# These two run for every move. They take the table in an array of one, because handing Numba a
# bare record costs microseconds.
@kernel
def _attempt(tables: Struct, move: int) -> int:
    return rules.attempt(tables[0], move)


@kernel
def _spell(tables: Struct, text: Struct, eligible: Struct) -> int:
    """Spell out the top, the heights and the legal spoonfuls. List and count the eligible."""
    sight = tables[0].sight
    for x in range(LENGTH):
        for y in range(WIDTH):
            text[x * WIDTH + y] = ord("A") + sight.top[x, y] if sight.height[x, y] else ord(".")
            text[_COLUMNS + x * WIDTH + y] = ord("0") + sight.height[x, y]
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            mask = rules.spoon(sight.height, x, y)
            mask *= rules.fits(mask, sight.room)
            text[2 * _COLUMNS + x * SPOON_YS + y] = mask + (
                ord("0") if mask < 10 else ord("a") - 10
            )
    count = 0
    for seat in range(sight.size):
        eligible[count] = seat
        count += rules.eligible(sight, seat)
    return count


def spell_move(move: int) -> Move:
    return {"scoop": list(divmod(move, SPOON_YS))} if move < PASS else {"pass": move - PASS}


def _number(move: Move) -> int:
    """A move of the line protocol as one number."""
    match move:
        case {"scoop": [x, y]} if type(x) is type(y) is int and "pass" not in move:
            if not (0 <= x < SPOON_XS and 0 <= y < SPOON_YS):
                raise Foul(
                    "illegal",
                    f"The spoon at {brief((x, y))} is outside the container. "
                    f"Keep x from 0 to {SPOON_XS - 1} and y from 0 to {SPOON_YS - 1}.",
                    "outside the container",
                )
            return int(x * SPOON_YS + y)
        case {"pass": to} if type(to) is int and "scoop" not in move:
            return PASS + (to if 0 <= to < TURNS else TURNS)
    expected = '{"scoop": [x, y]} or {"pass": seat}, with whole numbers'
    raise Foul("malformed", f"Expected {expected}, not {brief(move)}.")


class Table:
    def __init__(self, given: object, keys: Keys, number: int) -> None:
        self._tables = np.zeros(1, rules.TABLE)
        self.state = self._tables[0]
        self.sight = self.state["sight"]
        deal.read(self.state, given)
        self.size, self.flavors = int(self.sight["size"]), int(self.sight["flavors"])
        self._minds = np.zeros(self.size, players.MIND)
        self._text = np.empty(2 * _COLUMNS + PASS, np.uint8)
        self._eligible = np.empty(self.size, np.int64)
        self._took = self.sight["took"][:, : self.flavors]
        loop.start(self.state, self._minds, keys, number)

    @property
    def seat(self) -> int:
        return int(self.sight["seat"])

    def points(self, seat: int) -> list[int]:
        return list(self.state["points"][seat, : self.flavors].tolist())

    def message(self, told: int) -> tuple[Json, int]:
        count = _spell(self._tables, self._text, self._eligible)
        text, turn = self._text.tobytes().decode(), int(self.sight["turn"])
        return {
            "top": text[:_COLUMNS],
            "height": text[_COLUMNS : 2 * _COLUMNS],
            "spoons": text[2 * _COLUMNS :],
            "room": int(self.sight["room"]),
            "eligible": self._eligible[:count].tolist(),
            "took": self._took[turn].tolist(),
            "turns": [
                {"seat": int(self.sight["order"][i]), "took": self._took[i].tolist()}
                for i in range(told, turn)
            ],
        }, turn

    def advice(self, builtin: int) -> Move:
        builtins = np.full(self.size, builtin, np.int8)
        return spell_move(loop.play_on(self.state, self._minds, builtins, True))

    def check(self, move: Move) -> None:
        self._object(move, rules.judge(self.sight, _number(move)))

    def play(self, move: Move) -> None:
        self._object(move, _attempt(self._tables, _number(move)))

    def _object(self, move: Move, verdict: int) -> None:
        if verdict == rules.EMPTY:
            message = f"The spoon at {tuple(move['scoop'])} is over nothing but empty columns."
            raise Foul("illegal", f"{message} Scoop where ice cream is left.", "over nothing")
        if verdict == rules.TOO_MANY:
            message = (
                f"The spoon at {tuple(move['scoop'])} would pass the turn's {HELPING} cells: there "
                f"is room for {self.sight['room']}. Take a smaller spoonful, or pass."
            )
            raise Foul("illegal", message, f"past the {HELPING} cells")
        if verdict == rules.NOT_ELIGIBLE:
            message = (
                f"Seat {brief(move['pass'])} may not have the container. Pass to one of those "
                f"with the fewest helpings: {brief(self.message(TURNS)[0]['eligible'])}."
            )
            raise Foul("illegal", message, "pass to a seat that is not eligible")

    def forfeit(self) -> None:
        rules.forfeit(self.state)

    def record(self) -> Record:
        return np.array(self.state["moves"][: self.state["played"]])

    def recorded(self, record: Record) -> Move:
        if self.state["played"] >= len(record):
            raise Foul("malformed", "The moves stop before the game ends.")
        return spell_move(int(record[self.state["played"]]))

    def outcome(self) -> Json:
        final, own, others = np.empty((3, self.size))
        rules.score(self.state, final, own, others)
        turns = [{"seat": seat, "scoops": []} for seat in self.sight["order"].tolist()]
        turn = 0
        for move in self.record().tolist():
            if move < PASS:
                turns[turn]["scoops"].append(spell_move(move)["scoop"])
            turn += move >= PASS
        return {
            "scores": final.tolist(),
            "individual": own.astype(int).tolist(),
            "deal": deal.write(self.state),
            "turns": turns[:turn],
        }


class _Turn(msgspec.Struct):
    seat: int
    scoops: list[tuple[int, int]]


def read_record(replay: Json) -> Record:
    turns = msgspec.convert(replay.get("turns"), list[_Turn])
    moves = []
    for turn, after in zip(turns, turns[1:] + turns[-1:], strict=True):
        moves += [_number({"scoop": scoop}) for scoop in turn.scoops]
        moves.append(_number({"pass": after.seat}))
    return np.array(moves, np.int16)
