"""Games of Fruit Salad, move by move or whole."""

from collections.abc import Sequence
from typing import Annotated, Self

import msgspec
import numpy as np

from helpings.core import relay
from helpings.core.engine import FORFEIT, NO_ACTION, OUTSIDER, RECORDED, RELAYED, Engine, Record
from helpings.core.errors import brief
from helpings.core.faults import Foul
from helpings.core.jit import Struct, kernel
from helpings.core.seat import Floats, Ints, Json, Move
from helpings.fruit import ceiling, deal, players, rules
from helpings.fruit.constants import FRUITS, KEEP, MAX_DINERS, PASS
from helpings.fruit.sight import SEEN, catch_up
from helpings.fruit.view import HEAD

_Taken = list[Annotated[int, msgspec.Meta(ge=0, lt=MAX_DINERS)]]


class FruitEngine(Engine):
    """A record is each seat's bowl in the first helping, then each seat's in the second."""

    def __init__(self, spec: Sequence[float], count: int = 1) -> None:
        super().__init__(spec, count)
        self.relay: relay.Relay = relay.Relay(self.size)
        self.tables, self._dealt = np.zeros(count, rules.TABLE), np.zeros(1, rules.TABLE)
        self.minds = np.zeros((count, self.size), players.MIND)
        self._seen = np.empty((count, self.size, self.size + 1), SEEN)
        self._shown = np.empty(HEAD + (self.size + 1) * (FRUITS + 2), np.int64)

    def _begin(self, rows: Ints) -> None:
        dealer = self._dealt, self.spec, self.keys, self.deals, self.same_deal
        _begin(rows, dealer, self.tables, self.minds, self.movers)

    def _advance(self, rows: Ints, advising: bool) -> int:
        state = self.tables, self.minds, self._seen
        return _advance(rows, self._arrays, *state, self.relay.arrays, self._shown, advising)

    def points(self, row: int, seat: int) -> list[int]:
        return list(self.tables["points"][row, seat].tolist())

    def observe(self, row: int, told: int) -> tuple[bytes, int]:
        length, count = _look(row, self.tables, self.minds, self._seen, told, self._shown)
        return self._shown[:length].tobytes(), count

    def check(self, row: int, move: Move) -> int:
        if not isinstance(move, bool):
            message = f"Expected true to keep the bowl or false to pass it, not {brief(move)}."
            raise Foul("malformed", message)
        return KEEP if move else PASS

    def spell(self, action: int) -> Move:
        return {KEEP: True, PASS: False}.get(action, action)

    def _scores(self, rows: Ints, seats: Ints) -> Floats:
        _score(rows, self.tables, seats, out := np.zeros((3, *seats.shape)))
        return out

    @staticmethod
    def longest_record(size: int) -> int:
        return 2 * size

    def records(self, rows: Ints) -> tuple[Record, Ints]:
        taken = self.tables["taken"][rows, :, : self.size]
        return taken.reshape(-1, 2 * self.size), np.full(len(rows), 2 * self.size)

    def outcome(self, row: int) -> Json:
        return {
            "scores": self.scores(self.rows[[row]])[0, row].astype(int).tolist(),
            "deal": deal.write(self.tables[row]),
            "taken": self.record(row).reshape(2, -1).tolist(),
        }

    def read_record(self, replay: Json) -> Record:
        first, second = msgspec.convert(replay.get("taken"), tuple[_Taken, _Taken])
        if not len(first) == len(second) == self.size:
            raise Foul("malformed", "Each seat must have a bowl in each of two helpings.")
        return np.array(first + second, np.int16)

    @classmethod
    def _read_deal(cls, given: object) -> Self:
        table = deal.read(given)
        engine = cls([table["size"], table["bowls"][0, 0].sum()])
        engine._dealt[0] = table
        return engine


@kernel
def _begin(rows: Struct, dealer: Struct, tables: Struct, minds: Struct, movers: Struct) -> None:
    dealt, spec, keys, deals, same_deal = dealer
    for row in rows:
        if not same_deal[row]:
            deal.draw(dealt[0], spec, keys[row], deals[row])
        deal.copy(tables[row], dealt[0])
        rules.begin(tables[row])
        movers[row] = tables[row].seat
        for seat in range(tables[row].size):
            players.forget(minds[row, seat], keys[row], deals[row], seat)


@kernel
def _advance(
    rows: Struct,
    games: Struct,
    tables: Struct,
    minds: Struct,
    seen: Struct,
    lines: Struct,
    shown: Struct,
    advising: bool,
) -> int:
    """A fault counts as passing the bowl on."""
    lineups, scripts, actions, movers, moves = games
    refused = 0
    for row in rows:
        table, bowls_seen, action, played = tables[row], seen[row], actions[row], 0
        while table.seat >= 0:
            builtin = int(np.int64(lineups[row, table.seat]))
            if action == NO_ACTION and builtin == RECORDED:
                action = scripts[row, table.helping * table.size + table.seat] == table.number
            elif action == NO_ACTION and builtin == RELAYED:
                length, told = _look(row, tables, minds, seen, lines[0][table.seat].told, shown)
                packed = shown[:length].view(np.uint8)
                action = relay.ask(lines, table.seat, moves[row] + played, packed, told)
            elif action == NO_ACTION and builtin != OUTSIDER:
                action = players.act(builtin, table, minds[row, table.seat], bowls_seen)
            if advising or (action != KEEP and action != PASS and action != FORFEIT):
                break
            rules.play(table, action == KEEP)
            action, played = NO_ACTION, played + 1
        actions[row] = action if table.seat >= 0 else NO_ACTION
        movers[row] = table.seat
        moves[row] += played
        refused += actions[row] != NO_ACTION
    return refused


@kernel
def _look(
    row: int, tables: Struct, minds: Struct, seen: Struct, told: int, shown: Struct
) -> tuple[int, int]:
    table = tables[row]
    sight, bowls = minds[row, table.seat].sight, seen[row, table.seat]
    catch_up(table, sight, bowls)
    shown[0], shown[1] = sight.helping, sight.left
    shown[2], shown[3] = table.taken[0, table.seat], table.taken[1, table.seat]
    at = HEAD + (sight.count - told) * FRUITS
    for i in range(sight.count - told):
        for fruit in range(FRUITS):
            shown[HEAD + i * FRUITS + fruit] = bowls[told + i].bowl[fruit]
        shown[at], shown[at + 1] = bowls[told + i].helping, bowls[told + i].number
        at += 2
    return at, sight.count


@kernel
def _score(rows: Struct, tables: Struct, seats: Struct, out: Struct) -> None:
    for row in rows:
        for i in range(seats.shape[1]):
            out[0, row, i] = rules.score(tables[row], seats[row, i])
            out[1, row, i], out[2, row, i] = ceiling.bounds(tables[row], seats[row, i])
