"""Compiled tables for fitting and ablating the Ice Cream champion: any weights, any company."""

import copy

import numba
import numpy as np

from helpings.core import streams
from helpings.icecream import ceiling, deal, rules
from helpings.icecream.players import champion
from helpings.icecream.players.champion.mind import MIND, SIGNS
from helpings.icecream.players.champion.weights import W
from helpings.icecream.shape import CORNERS, HELPING, PASS, SPOON_XS, SPOON_YS, TURNS

# Who can take a seat. A miser is a champion that never gives way.
CHAMPION, MISER, STRANGER = range(3)
SEAT = np.dtype([("kind", int), ("high", float), ("bulk", float), ("matches", int)], align=True)

# Networks that ignore every sign but the constant one.
TRUSTING, DOUBTING = (np.array([[0.0] * (SIGNS - 1) + [9, odds]]) for odds in (-9, 9))


def copies(size):
    return np.zeros(size, SEAT)


def among_misers(size):
    seats = copies(size)
    seats["kind"][1:] = MISER
    return seats


def among_strangers(size, rng):
    """The champion in seat 0, among selfish habits like those of the course's entries."""
    seats = copies(size)
    seats["kind"][1:] = STRANGER
    if rng.random() < 0.7:  # otherwise all play as `greedy` does
        seats["high"] = rng.choice([0, 0.001, 0.001, 0.2, 0.5], size)
        seats["bulk"] = rng.choice([0, 0.01], size)
        seats["matches"] = rng.random(size) < 0.6
    return seats


@numba.njit
def _stranger(sight, points, habits, stream):
    """The best mean points, with a liking for high or large spoonfuls."""
    move, best = -1, -1e9
    for x in range(SPOON_XS if sight.room else 0):
        for y in range(SPOON_YS):
            mask, total, level = rules.spoon(sight.height, x, y), 0, 0
            if rules.fits(mask, sight.room):
                for corner in range(4):
                    i, j = x + CORNERS[corner][0], y + CORNERS[corner][1]
                    total += (mask >> corner & 1) * points[max(sight.top[i, j], 0)]
                    level = max(level, sight.height[i, j])
                cells = rules.cells(mask)
                worth = total / cells + habits.high * level + habits.bulk * cells
                if worth > best:
                    move, best = x * SPOON_YS + y, worth
    if move >= 0:
        return move
    move, best = rules.random_pass(sight, stream), 0
    for seat in range(sight.size if habits.matches else 0):
        if rules.eligible(sight, seat):  # pass to the one whose bowl is most like the surface
            match = 0
            for flavor in sight.top.flat:
                match += sight.bowls[seat, flavor] if flavor >= 0 else 0
            if match > best:
                move, best = PASS + seat, match
    return move


@numba.njit
def catch_up(sight, mind, fitted):
    champion.catch_up(sight, mind, fitted)


@numba.njit
def _advance(table, minds, seats, fitted, networks, until, told):
    sight = table.sight
    while sight.seat >= 0 and sight.turn < until:
        kind, points = seats[sight.seat].kind, table.points[sight.seat]
        if kind == STRANGER:
            move = _stranger(sight, points, seats[sight.seat], table.chance)
        else:
            mind = minds[sight.seat if len(minds) > 1 else 0]
            if told and sight.room == HELPING:
                catch_up(sight, mind, fitted[kind])
                for seat in range(sight.size):
                    for flavor in range(sight.flavors):
                        mind.taste[seat, flavor] = table.points[seat, flavor]
            move = champion.act(sight, points, mind, fitted[kind], networks[kind])
        if rules.attempt(table, move) != rules.LEGAL:
            raise RuntimeError("an illegal move")


def new_minds(count):
    minds = np.zeros(count, MIND)
    minds["seen"] = -1
    return minds


class Position:
    """A game that can be stopped at any turn and played on in several ways.

    Belief is public, so where doubt is fixed the seats may be `of_one_mind` and share the work.
    """

    def __init__(self, seed, flavors, number, seats, of_one_mind=False):
        size, spec = len(seats), np.array([len(seats), flavors], float)
        self.seats, self.tables = seats, np.zeros(1, rules.TABLE)
        self.minds = new_minds(1 if of_one_mind else size)
        table, keys, best = self.tables[0], streams.keys(seed, spec), np.empty(size)
        deal.draw(table, spec, keys, number)
        rules.begin(table)
        ceiling.ceilings(table, np.zeros(1, ceiling.SPLIT)[0], not seats["kind"].any(), best)
        self.blind = ceiling.blind(size, flavors)
        self.span = best[0] - self.blind

    def play(self, fitted, network, until=TURNS, told=False):
        """The position at a later turn. `told` gives the champions everyone's true points."""
        after = copy.copy(self)
        after.tables, after.minds = self.tables.copy(), self.minds.copy()
        both = np.array([fitted, fitted])
        both[MISER, [W.giving, W.plenty], 0] = -9
        networks = np.zeros((2, *network.shape))
        networks[CHAMPION], networks[MISER, :1] = network, DOUBTING
        _advance(after.tables[0], after.minds, self.seats, both, networks, until, told)
        return after

    def gain(self):
        """Over blind: the family's mean at a table of copies, otherwise seat 0's."""
        final, own, others = np.empty((3, len(self.seats)))
        rules.score(self.tables[0], final, own, others)
        return (final[0] if self.seats["kind"].any() else final.mean()) - self.blind
