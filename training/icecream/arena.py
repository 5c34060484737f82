"""Compiled tables for fitting and ablating the Ice Cream champion: any brain, any company."""

import copy
from typing import NamedTuple

import numba
import numpy as np

from helpings.core import streams
from helpings.icecream import ceiling, deal, rules
from helpings.icecream.constants import PASS, TURNS
from helpings.icecream.players import baselines, champion, strangers
from helpings.icecream.players.champion import trust
from helpings.icecream.players.champion.mind import MIND
from helpings.icecream.players.champion.network import NETWORKS
from helpings.icecream.players.champion.weights import FITTED

SEED = 1000  # for fitting; no reported figure uses it

# Who can take a seat. A miser is a champion that never trusts.
CHAMPION, MISER, GREEDY, STRANGER = range(4)
SEAT = np.dtype(
    [("kind", int), ("habits", strangers.HABITS), ("notes", baselines.NOTES)], align=True
)
JUDGED = -1.0


class Brain(NamedTuple):
    """All that is fitted."""

    weights: np.ndarray = FITTED
    judge: np.ndarray = trust.JUDGE
    networks: np.ndarray = NETWORKS
    stance: float = JUDGED  # or one of those in trust.py, which it then keeps


def copies(size):
    return np.zeros(size, SEAT)


def among_misers(size):
    seats = copies(size)
    seats["kind"][1:] = MISER
    return seats


def among_greedy(size):
    seats = copies(size)
    seats["kind"][1:] = GREEDY
    return seats


def among_strangers(size, rng):
    """The champion in seat 0. One time in four the rest are `greedy`, as many students' are."""
    seats, stream = among_greedy(size), np.zeros(1, streams.STREAM)[0]
    if rng.random() < 0.75:
        seats["kind"][1:], stream["state"] = STRANGER, rng.integers(2**63)
        for habits in seats["habits"]:
            strangers.draw(habits, stream, False)
    return seats


@numba.njit
def play(table, move):
    if rules.judge(table.sight, move) != rules.LEGAL:
        raise RuntimeError("an illegal move")
    rules.play(table, move)


@numba.njit
def catch_up(sight, mind, weights):
    champion.catch_up(sight, mind, weights)


@numba.njit
def serve(table, mind, seat, brain, told):
    """Take a helping, and return the pass without playing it. `told` gives away all points."""
    sight = table.sight
    seat.notes.blank = 1  # twin games share their seats
    if seat.kind <= MISER:
        catch_up(sight, mind, brain.weights)
        for other in range(sight.size * told):
            for flavor in range(sight.flavors):
                mind.taste[other, flavor] = table.points[other, flavor]
    while True:
        points = table.points[sight.seat]
        if seat.kind == STRANGER:
            move = strangers.act(sight, points, seat.habits, table.chance)
        elif seat.kind == GREEDY:
            move = baselines.greedy(sight, points, seat.notes, table.chance)
        else:
            stance = trust.DOUBTING if seat.kind == MISER else brain.stance
            if stance == JUDGED:
                stance = trust.judged(mind, sight, points, brain.judge)
            move = champion.choose(sight, points, mind, brain.weights, brain.networks, stance)
        if move >= PASS:
            return move
        play(table, move)


@numba.njit(nogil=True)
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

    Belief is public, so with a fixed stance the seats may be `of_one_mind` and share the work.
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
        after.seats = self.seats.copy()  # they hold notes and random streams
        _advance(after.tables[0], after.minds, after.seats, brain, until, told)
        return after

    def gain(self):
        """Over blind: the family's mean at a table of copies, otherwise seat 0's."""
        final, own, others = np.empty((3, len(self.seats)))
        rules.score(self.tables[0], final, own, others)
        return (final[0] if self.seats["kind"].any() else final.mean()) - self.blind
