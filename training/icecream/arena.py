"""Compiled tables for fitting and ablating the Ice Cream champion: any brain, any company."""

import copy
from typing import NamedTuple

import numba
import numpy as np

from helpings.core import streams
from helpings.icecream import ceiling, deal, rules
from helpings.icecream.constants import CORNERS, HELPING, PASS, SPOON_XS, SPOON_YS, TURNS
from helpings.icecream.players import champion
from helpings.icecream.players.champion.mind import MIND, SIGNS
from helpings.icecream.players.champion.network import NETWORKS
from helpings.icecream.players.champion.trust import JUDGE
from helpings.icecream.players.champion.weights import FITTED

SEED = 1000  # for fitting; no reported figure uses it

# Who can take a seat. A miser is a champion that never trusts.
CHAMPION, MISER, STRANGER = range(3)
HABITS = [
    ("high", float),  # points for each layer under a spoonful
    ("bulk", float),  # and for each cell in it
    ("sloppy", float),  # the greatest error in its worth
    ("polite", float),  # how far it avoids what fills the others' bowls
    ("matches", int),  # whether it passes to the one whose bowl is most like the surface
]
SEAT = np.dtype([("kind", int), *HABITS], align=True)


class Brain(NamedTuple):
    """All that is fitted."""

    weights: np.ndarray = FITTED
    judge: np.ndarray = JUDGE
    networks: np.ndarray = NETWORKS


# Judges that ignore every sign but the constant one.
TRUSTING, DOUBTING = (np.array([[0.0] * (SIGNS - 1) + [9, odds]]) for odds in (-9, 9))


def copies(size):
    return np.zeros(size, SEAT)


def among_misers(size):
    seats = copies(size)
    seats["kind"][1:] = MISER
    return seats


def among_greedy(size):
    seats = copies(size)
    seats["kind"][1:] = STRANGER
    return seats


def among_strangers(size, flavors, rng):
    """The champion in seat 0, among greedy players with habits like a class's."""
    seats = among_greedy(size)
    if rng.random() < 0.75:  # otherwise all play as `greedy` does
        seats["high"] = rng.choice([0, 0.001, 0.001, flavors / 100, 0.5], size)
        seats["bulk"] = rng.choice([-0.01, 0, 0.01, 0.01], size)
        seats["sloppy"] = rng.choice([0, 0.1, 0.3, 1], size, p=[0.7, 0.15, 0.1, 0.05]) * flavors
        seats["polite"] = rng.uniform(0, 1 / (size - 1), size) * (rng.random(size) < 0.15)
        seats["matches"] = rng.random(size) < 0.6
    return seats


@numba.njit
def play(table, move):
    if rules.judge(table.sight, move) != rules.LEGAL:
        raise RuntimeError("an illegal move")
    rules.play(table, move)


@numba.njit
def _stranger_scoops(table, habits):
    """A whole helping, by the best mean points as its habits bend them."""
    sight = table.sight
    liking = table.points[sight.seat, : sight.flavors].astype(np.float64)
    theirs = sight.bowls[: sight.size, : sight.flavors].sum(axis=0)
    theirs -= sight.bowls[sight.seat, : sight.flavors]
    for flavor in range(sight.flavors):
        liking[flavor] -= habits.polite * (theirs < theirs[flavor]).sum()
    worth, cells = np.empty(PASS), np.empty(PASS, np.int64)
    low_x, high_x, low_y, high_y = 0, SPOON_XS, 0, SPOON_YS
    while sight.room:
        for x in range(max(low_x, 0), min(high_x, SPOON_XS)):
            for y in range(max(low_y, 0), min(high_y, SPOON_YS)):
                mask, total, level = rules.spoon(sight.height, x, y), 0.0, 0
                for corner in range(4):
                    i, j = x + CORNERS[corner][0], y + CORNERS[corner][1]
                    total += (mask >> corner & 1) * liking[max(sight.top[i, j], 0)]
                    level = max(level, sight.height[i, j])
                count = cells[x * SPOON_YS + y] = rules.cells(mask) if mask else HELPING + 1
                bias = habits.high * level + habits.bulk * count
                bias += habits.sloppy * streams.uniform(table.chance)
                worth[x * SPOON_YS + y] = total / count + bias
        move, best = -1, -1e9
        for place in range(PASS):
            if worth[place] > best and cells[place] <= sight.room:
                move, best = place, worth[place]
        if move < 0:
            return
        play(table, move)
        x, y = divmod(move, SPOON_YS)
        low_x, high_x, low_y, high_y = x - 1, x + 2, y - 1, y + 2


@numba.njit
def _stranger_passes(table, habits):
    sight = table.sight
    move, best = rules.random_pass(sight, table.chance), 0
    showing = np.bincount(sight.top.ravel() + 1, minlength=sight.flavors + 1)
    for seat in range(sight.size if habits.matches else 0):
        if rules.eligible(sight, seat):
            match = 0
            for flavor in range(sight.flavors):
                match += sight.bowls[seat, flavor] * showing[flavor + 1]
            if match > best:
                move, best = PASS + seat, match
    return move


@numba.njit
def catch_up(sight, mind, weights):
    champion.catch_up(sight, mind, weights)


@numba.njit
def serve(table, mind, seat, brain, told):
    """Take a helping, and return the pass without playing it. `told` gives away all points."""
    sight = table.sight
    if seat.kind == STRANGER:
        _stranger_scoops(table, seat)
        return _stranger_passes(table, seat)
    if told:
        catch_up(sight, mind, brain.weights)
        for other in range(sight.size):
            for flavor in range(sight.flavors):
                mind.taste[other, flavor] = table.points[other, flavor]
    judge = DOUBTING.copy() if seat.kind == MISER else brain.judge
    while True:
        points = table.points[sight.seat]
        move = champion.act(sight, points, mind, brain.weights, judge, brain.networks)
        if move >= PASS:
            return move
        play(table, move)


@numba.njit
def _advance(table, minds, seats, brain, until, told):
    sight = table.sight
    while sight.seat >= 0 and sight.turn < until:
        move = serve(table, minds[sight.seat % len(minds)], seats[sight.seat], brain, told)
        play(table, move)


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
        table, keys, split = self.tables[0], streams.keys(seed, spec), np.zeros(1, ceiling.SPLIT)[0]
        deal.draw(table, spec, keys, number)
        rules.begin(table)
        ceiling.solve(table, split, not seats["kind"].any())
        self.blind = ceiling.blind(size, flavors)
        self.span = split["ceilings"][0] - self.blind

    def play(self, brain, until=TURNS, told=False):
        """The position at a later turn."""
        after = copy.copy(self)
        after.tables, after.minds = self.tables.copy(), self.minds.copy()
        _advance(after.tables[0], after.minds, self.seats, brain, until, told)
        return after

    def gain(self):
        """Over blind: the family's mean at a table of copies, otherwise seat 0's."""
        final, own, others = np.empty((3, len(self.seats)))
        rules.score(self.tables[0], final, own, others)
        return (final[0] if self.seats["kind"].any() else final.mean()) - self.blind
