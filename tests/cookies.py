"""A third game, made outside the package: take turns at a cookie from either end of a row.

Only the two end cookies show, and each player has its own points for the three kinds.
"""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

from helpings import games
from helpings.core import deals, streams
from helpings.core.engine import FORFEIT, NO_ACTION, OUTSIDER, RECORDED, Engine
from helpings.core.errors import whole
from helpings.core.faults import Foul
from helpings.core.game import Column, Game, Option
from helpings.core.seat import Adapter

KINDS, MAX_SIZE, MOST_EACH = 3, 8, 20
ENDS = ("left", "right")  # the actions 0 and 1
BUILTINS = {"lazy": "takes the left cookie", "picky": "takes the end that it likes better"}


class CookiesEngine(Engine):
    def __init__(self, spec, count=1):
        super().__init__(spec, count)
        self.tables, self._dealt = [None] * count, None

    def _draw(self, row):
        rng = np.random.default_rng([self.keys[row, streams.DEALER], self.deals[row]])
        points = [(rng.permutation(KINDS) + 1).tolist() for _ in range(self.size)]
        cookies = rng.integers(KINDS, size=self.size * int(self.spec[1])).tolist()
        return {"game": "cookies", "points": points, "cookies": cookies}

    def _begin(self, rows):
        for row in rows:
            deal = self._dealt = self._dealt if self.same_deal[row] else self._draw(row)
            left = list(deal["cookies"])
            self.tables[row] = SimpleNamespace(deal=deal, left=left, eaten=[], actions=[])
            self.movers[row] = 0

    def _advance(self, rows, advising):
        for row in rows:
            table = self.tables[row]
            while table.left:
                action, builtin = self.actions[row], self.lineups[row, self.movers[row]]
                if action == NO_ACTION and builtin != OUTSIDER:
                    action = self.actions[row] = self._choice(row, builtin)
                if advising or action not in (0, 1, FORFEIT):
                    break
                table.actions.append(int(action == 1))  # a fault takes the left one
                table.eaten.append(table.left.pop(-table.actions[-1]))
                self.actions[row], self.moves[row] = NO_ACTION, len(table.eaten)
                self.movers[row] = len(table.eaten) % self.size if table.left else -1
        return np.count_nonzero(self.actions[rows] != NO_ACTION)

    def _choice(self, row, builtin):
        if builtin == RECORDED:
            return self.scripts[row, self.moves[row]]
        left, right = np.take(self.points(row, self.movers[row]), list(self.observe(row, 0)[0]))
        return int(list(BUILTINS)[builtin] == "picky" and right > left)

    def points(self, row, seat):
        return self.tables[row].deal["points"][seat]

    def observe(self, row, told):
        return bytes([self.tables[row].left[0], self.tables[row].left[-1]]), 0

    def check(self, row, move):
        if move not in ENDS:
            raise Foul("malformed", f"Expected 'left' or 'right', not {move!r}.")
        return ENDS.index(move)

    def spell(self, action):
        return ENDS[action] if action in (0, 1) else action

    def _scores(self, rows, seats):
        out = np.zeros((4, *seats.shape))
        for row in rows:
            for i, seat in enumerate(seats[row]):
                worths = np.take(self.points(row, seat), self.tables[row].eaten)
                own = worths[seat :: self.size]
                best = np.sort(worths)[-len(own) :].sum()
                out[:, row, i] = own.sum(), worths.mean() * len(own), best, sum(own == KINDS)
        return out

    @staticmethod
    def longest_record(size):
        return size * MOST_EACH

    def records(self, rows):
        return np.array([self.tables[row].actions for row in rows], np.int16), self.moves[rows]

    def outcome(self, row):
        scores, _, _, favorites = self.scores(self.rows[[row]])[:, row].tolist()
        moves = [ENDS[action] for action in self.tables[row].actions]
        deal = self.tables[row].deal
        return {"scores": scores, "favorites": favorites, "deal": deal, "taken": moves}

    def read_record(self, replay):
        return np.array([self.check(0, move) for move in replay["taken"]], np.int16)

    @classmethod
    def _read_deal(cls, given):
        deals.check_points(given["points"], KINDS, MAX_SIZE)
        engine = cls([len(given["points"]), len(given["cookies"]) // len(given["points"])])
        engine._dealt = given
        return engine


class CookiesAdapter(Adapter):
    def __init__(self, player, seat, writable):
        self._player = player(seat)

    def move(self, observation):
        return self._player.act(SimpleNamespace(ends=tuple(observation)))

    @staticmethod
    def to_line(observation):
        return {"ends": list(observation)}


def each(count):
    return count, [whole("The number of cookies each", count, 1, MOST_EACH)]


games.register(
    Game(
        name="cookies",
        title="Cookies",
        max_size=MAX_SIZE,
        size=3,
        builtins=BUILTINS,
        builtins_code=Path(__file__),
        baseline="lazy",
        score_range=lambda setting: setting.spec[1] * (KINDS - 1),
        adapter=CookiesAdapter,
        engine=lambda: CookiesEngine,
        options=[Option("each", 5, "the cookies for each player", each)],
        columns=[Column("favorites", "favorites", "Cookies of its best kind", ".1f")],
    )
)
