"""Games of Ice Cream, move by move or whole."""

import mmap
from collections.abc import Sequence
from typing import Self

import msgspec
import numpy as np

from helpings.core import relay
from helpings.core.engine import FORFEIT, NO_ACTION, OUTSIDER, RECORDED, RELAYED, Engine, Record
from helpings.core.errors import brief
from helpings.core.faults import Foul
from helpings.core.jit import Struct, inlined, kernel
from helpings.core.seat import Floats, Ints, Json, Move
from helpings.core.streams import REFEREE, address
from helpings.icecream import ceiling, deal, players, rules, spoon
from helpings.icecream.constants import (
    COLUMNS,
    HELPING,
    MAX_FLAVORS,
    MAX_MOVES,
    PASS,
    SPOON_XS,
    SPOON_YS,
    TURNS,
    WIDTH,
)
from helpings.icecream.view import (
    ELIGIBLE,
    FLAVORS,
    HALVES,
    HEIGHT,
    ROOM,
    SIZE,
    SPOONS,
    TOOK,
    eligible,
)


class _Turn(msgspec.Struct):
    seat: int
    scoops: list[tuple[int, int]]


class IceCreamEngine(Engine):
    """A record is the game's actions."""

    def __init__(self, spec: Sequence[float], count: int = 1) -> None:
        super().__init__(spec, count)
        self.relay: relay.Relay = relay.Relay(self.size)
        self.flavors = int(spec[1])
        self.tables, self._dealt = np.zeros(count, rules.TABLE), np.zeros(1, rules.TABLE)
        # Most of a mind is the champion's. With `np.zeros`'s huge pages, it would all take memory.
        pages = mmap.mmap(-1, count * self.size * players.MIND.itemsize, access=mmap.ACCESS_COPY)
        self.minds = np.frombuffer(pages, players.MIND).reshape(count, self.size)
        self._shown = np.zeros(ELIGIBLE + self.size + TURNS * (1 + MAX_FLAVORS), np.int8)
        self._split = np.zeros(1, ceiling.SPLIT)

    def _begin(self, rows: Ints) -> None:
        dealer = self._dealt, self.spec, self.keys, self.deals, self.same_deal
        _begin(rows, dealer, self.tables, self.minds, self.movers)

    def _advance(self, rows: Ints, advising: bool) -> int:
        state = self.tables, self.minds
        return _advance(rows, self._arrays, *state, self.relay.arrays, self._shown, advising)

    def points(self, row: int, seat: int) -> list[int]:
        return list(self.tables["points"][row, seat, : self.flavors].tolist())

    def observe(self, row: int, told: int) -> tuple[bytes, int]:
        length, turn = _look(self.tables, row, told, self._shown)
        return self._shown[:length].tobytes(), turn

    def check(self, row: int, move: Move) -> int:
        action = _action(move)
        verdict = _judge(self.tables, row, action)
        if verdict == rules.EMPTY:
            message = f"The spoon at {tuple(move['scoop'])} is over nothing but empty columns."
            raise Foul("illegal", f"{message} Scoop where ice cream is left.", "over nothing")
        if verdict == rules.TOO_MANY:
            seen = self.observe(row, TURNS)[0]
            some_fit = any(seen[SPOONS:ELIGIBLE])
            cure = "Take a smaller one, or pass" if some_fit else "None fits, so pass"
            message = (
                f"The spoonful at {tuple(move['scoop'])} is too large: of the turn's {HELPING} "
                f"cells, there is room for {seen[ROOM]}. {cure} the container on."
            )
            raise Foul("illegal", message, f"past the {HELPING} cells")
        if verdict == rules.NOT_ELIGIBLE:
            message = (
                f"Seat {brief(move['pass'])} may not have the container. Pass to one of those "
                f"with the fewest helpings: {brief(eligible(self.observe(row, TURNS)[0]))}."
            )
            raise Foul("illegal", message, "pass to a seat that is not eligible")
        return action

    def spell(self, action: int) -> Move:
        return {"scoop": [*divmod(action, SPOON_YS)]} if action < PASS else {"pass": action - PASS}

    def _scores(self, rows: Ints, seats: Ints) -> Floats:
        out = np.zeros((5, *seats.shape))
        _score(rows, self.tables, self._split, self.copies, seats, out)
        return out

    @staticmethod
    def longest_record(size: int) -> int:
        return MAX_MOVES

    def records(self, rows: Ints) -> tuple[Record, Ints]:
        lengths = self.moves[rows]
        return self.tables["moves"][rows, : lengths.max()], lengths

    def outcome(self, row: int) -> Json:
        table, (final, own, others) = self.tables[row], np.empty((3, self.size))
        rules.score(table, final, own, others)
        turns = [{"seat": seat, "scoops": []} for seat in table["sight"]["order"].tolist()]
        turn = 0
        for action in self.record(row).tolist():
            if action < PASS:
                turns[turn]["scoops"].append(self.spell(action)["scoop"])
            turn += action >= PASS
        return {
            "scores": final.tolist(),
            "individual": own.astype(int).tolist(),
            "deal": deal.write(table),
            "turns": turns[:turn],
        }

    def read_record(self, replay: Json) -> Record:
        turns, actions = msgspec.convert(replay.get("turns"), list[_Turn]), []
        for turn, after in zip(turns, turns[1:] + turns[-1:], strict=True):
            actions += [_action({"scoop": scoop}) for scoop in turn.scoops]
            actions.append(_action({"pass": after.seat}))
        return np.array(actions, np.int16)

    @classmethod
    def _read_deal(cls, given: object) -> Self:
        table = deal.read(given)
        engine = cls([table["sight"]["size"], table["sight"]["flavors"]])
        engine._dealt[0] = table
        return engine


def _action(move: Move) -> int:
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


# Kernels that Python calls take `tables` and a row: handing Numba a bare record costs microseconds.
@kernel
def _begin(rows: Struct, dealer: Struct, tables: Struct, minds: Struct, movers: Struct) -> None:
    dealt, spec, keys, deals, same_deal = dealer
    for row in rows:
        table = tables[row]
        if not same_deal[row]:
            deal.draw(dealt[0], spec, keys[row], deals[row])
        deal.copy(table, dealt[0])
        rules.begin(table)
        movers[row] = table.sight.seat
        address(table.chance, keys[row, REFEREE], deals[row], 0)
        for seat in range(table.sight.size):
            players.forget(minds[row, seat], keys[row], deals[row], seat)


@kernel
def _advance(
    rows: Struct,
    games: Struct,
    tables: Struct,
    minds: Struct,
    lines: Struct,
    shown: Struct,
    advising: bool,
) -> int:
    lineups, scripts, actions, movers, moves = games
    refused = 0
    for row in rows:
        table, sight, action = tables[row], tables[row].sight, actions[row]
        while sight.seat >= 0:
            builtin = int(np.int64(lineups[row, sight.seat]))
            if action == NO_ACTION and builtin == RECORDED:
                action = scripts[row, table.played]
            elif action == NO_ACTION and builtin == RELAYED:
                length, told = _look(tables, row, lines[0][sight.seat].told, shown)
                action = relay.ask(lines, sight.seat, table.played, shown[:length], told)
            elif action == NO_ACTION and builtin != OUTSIDER:
                action = players.act(builtin, table, minds[row, sight.seat])
            if advising:
                break
            if action == FORFEIT:
                rules.forfeit(table)
            elif action >= 0 and rules.judge(sight, action) == rules.LEGAL:
                rules.play(table, action)
            else:
                break
            action = NO_ACTION
        actions[row] = action if sight.seat >= 0 else NO_ACTION
        movers[row], moves[row] = sight.seat, table.played
        refused += actions[row] != NO_ACTION
    return refused


@kernel
def _judge(tables: Struct, row: int, action: int) -> int:
    return rules.judge(tables[row].sight, action)


@inlined
def legal(sight: Struct, spare: Struct, out: Struct) -> None:
    """For each action, 0 if it is not legal. Otherwise 1 for a pass, or the spoon's corners."""
    room = np.int8(sight.room)
    for column in range(COLUMNS - WIDTH - 1):  # as one long row, which can be vectorised
        mask = np.int8(rules.spoon(sight.height, 0, column))
        spare[column] = mask * rules.fits(int(mask), int(room))
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            out[x * SPOON_YS + y] = spare[x * WIDTH + y]
    for seat in range(sight.size):
        out[PASS + seat] = rules.eligible(sight, seat)


_half = inlined(spoon.half)


@kernel
def _look(tables: Struct, row: int, told: int, shown: Struct) -> tuple[int, int]:
    sight = tables[row].sight
    top, heights, halves, masks = sight.top, shown[HEIGHT:], shown[HALVES:], shown[SPOONS:]
    legal(sight, shown, masks)
    for column in range(COLUMNS):  # as one long row, likewise
        shown[column], heights[column] = top[0, column], sight.height[0, column]
    for x in range(SPOON_XS):
        for y in range(SPOON_YS):
            place = x * SPOON_YS + y
            halves[place] = _half(masks[place], top[x, y], top[x, y + 1])
            halves[PASS + place] = _half(masks[place] >> 2, top[x + 1, y], top[x + 1, y + 1])
    for flavor in range(MAX_FLAVORS):
        shown[TOOK + flavor] = sight.took[sight.turn, flavor]
    shown[ROOM], shown[FLAVORS], shown[SIZE] = sight.room, sight.flavors, sight.size
    at = ELIGIBLE + sight.size
    for turn in range(told, sight.turn):
        shown[at] = sight.order[turn]
        for flavor in range(sight.flavors):
            shown[at + 1 + flavor] = sight.took[turn, flavor]
        at += 1 + sight.flavors
    return at, sight.turn


@kernel
def _score(
    rows: Struct, tables: Struct, splits: Struct, copies: Struct, seats: Struct, out: Struct
) -> None:
    final, own, others = np.empty(TURNS), np.empty(TURNS), np.empty(TURNS)
    for row in rows:
        table = tables[row]
        rules.score(table, final, own, others)
        ceiling.solve(table, splits[0], copies[row])
        for i in range(seats.shape[1]):
            seat = seats[row, i]
            out[0, row, i], out[3, row, i], out[4, row, i] = final[seat], own[seat], others[seat]
            out[1, row, i] = ceiling.blind(table.sight.size, table.sight.flavors)
            out[2, row, i] = splits[0].ceilings[seat]
