"""The Fruit Salad champion: its purity, its parts, its strength, and tiny games solved exactly."""

import functools
import itertools
import math
from collections import defaultdict

import numpy as np
import pytest
from conftest import play_builtins
from scipy.special import poch

from helpings.core import streams
from helpings.fruit.constants import FRUITS
from helpings.fruit.deal import write
from helpings.fruit.game import GAME
from helpings.fruit.players import champion
from helpings.fruit.players.champion import market
from helpings.fruit.sight import SEEN, SIGHT

POINTS = np.arange(1, FRUITS + 1)
ONE_FRUIT = [1] + [0] * 11


def decide(size, seat, seen, left):
    """A fresh mind's choice and its workings. `seen` lists (helping, number, bowl)."""
    sight = np.array([(size, seat, seen[-1][0], left, len(seen), POINTS)], SIGHT)[0]
    memo = np.zeros(1, champion.CHAMPION)[0]
    return champion.keeps(sight, np.array(seen, SEEN), memo), memo


def single(points):
    return (points == POINTS).astype(int)


def gains(player, size, deals, turns=None, **options):
    """[deal]: the player's and the prophet's gain over blind, in a mean seat among `threshold`."""
    setting, turns = GAME.setting(size, **options), turns or size
    rows = np.arange(deals * turns)
    seats = rows % turns * size // turns
    builtins = np.full((len(rows), size), GAME.builtin("threshold"), np.int8)
    builtins[rows, seats] = GAME.builtin(player)
    scores = np.zeros((3, len(rows)))
    for some in np.array_split(rows, 1 + len(rows) * size // 2000):
        engine = play_builtins(GAME, setting, streams.keys(6), some // turns, builtins[some])
        scores[:, some] = engine.scores(engine.rows, seats[some, None])[:, :, 0]
    score, blind, ceiling = scores
    return np.reshape([score - blind, ceiling - blind], (2, deals, turns)).mean(axis=2)


@pytest.mark.parametrize(("size", "bowl"), [(2, 1), (5, 2), (9, 12), (7, 10_000)])
def test_a_fresh_mind_chooses_as_a_warm_one_even_after_choices_it_did_not_make(size, bowl):
    rng, keys, number = np.random.default_rng(size), streams.keys(6), GAME.builtin("champion")
    advised = set()
    for game in range(6):
        setting = GAME.setting(size, bowl=bowl)
        warm, moves = GAME.dealt(setting, keys, game), []
        while (seat := warm.movers[0]) >= 0:
            fresh = GAME.dealt(setting, keys, game)
            for move in moves:
                fresh.play(0, move)
            advice = warm.advice(0, number)
            assert fresh.advice(0, number) == advice
            # Not only the choice but all that led to it, to the last bit.
            units = [engine.minds["champion"]["units"][0, seat] for engine in (warm, fresh)]
            assert np.array_equal(*units)
            advised.add(advice)
            moves.append(int(rng.random() < 0.3))
            warm.play(0, moves[-1])
    assert advised == {True, False}


def test_a_mind_carries_nothing_into_the_next_game():
    setting, keys = GAME.setting(6), streams.keys(6)

    fresh = play_builtins(GAME, setting, keys, range(50), GAME.builtin("champion"))
    used = play_builtins(GAME, setting, keys, range(50, 100), GAME.builtin("champion"))
    used.deals[:] = range(50)
    used.reset(used.rows)
    used.step(used.rows)
    assert (used.records(used.rows)[0] == fresh.records(fresh.rows)[0]).all()


def test_it_judges_a_bowl_by_the_market_that_it_has_seen():
    def after(points):
        seen = [(0, number, 12 * single(points)) for number in range(4)]
        return decide(9, 0, [*seen, (0, 4, 6 * single(points) + 6 * single(6))], left=4)[0]

    assert after(2)  # 4 points a piece, in a market of 2s
    assert not after(11)  # 8.5 points a piece, in a market of 11s


def test_it_waits_in_the_second_helping_for_a_piece_that_it_saw_in_the_first():
    def after(points):
        first = [(0, 0, single(points)), (0, 1, single(points)), (0, 2, single(7))]
        return decide(4, 1, [*first, (1, 0, single(7))], left=1)[0]

    assert after(2)
    assert not after(12)


@pytest.mark.parametrize("pieces", [1, 12, 10_000])
def test_it_keeps_a_bowl_that_cannot_be_beaten(pieces):
    seen = [(0, number, pieces * single(12)) for number in range(5)]
    for count in range(1, 6):
        assert decide(1000, 0, seen[:count], left=1000 - count)[0]


@pytest.mark.parametrize("size", [2, 3, 1000])
@pytest.mark.parametrize("bowl", [1, 10_000])
@pytest.mark.parametrize("weights", ["uniform", ONE_FRUIT], ids=["uniform", "one fruit"])
def test_its_workings_stay_finite_at_the_limits(size, bowl, weights):
    engine = GAME.dealt(GAME.setting(size, bowl=bowl, market=weights), streams.keys(6), 0)
    bowls = write(engine.tables[0])["bowls"]
    first = [(0, number, bowl) for number, bowl in enumerate(bowls[0])]
    second = [(1, number, bowl) for number, bowl in enumerate(bowls[1])]
    for seat, seen, left in [
        (0, first[:1], size - 1),
        (0, first[:-1], 1),
        (1, first[1:] + second[:1], 1),
        (size - 1, first[:1] + second[:-1], 1),
    ]:
        memo = decide(size, seat, seen, left)[1]
        assert np.isfinite(memo["units"]).all()
        assert memo["serving"]["rest"].sum() == pytest.approx(1)


def chance_of_pieces(counts, prior):
    """Of one sequence of pieces from the market, [..., fruit], under a mixture of Dirichlets."""
    met, total, chance = (counts > 0).sum(axis=-1), counts.sum(axis=-1), 0
    for kind, sale in zip(*prior.nonzero(), strict=True):
        alpha = market.CONCENTRATIONS[kind]
        on_sale = np.array([math.perm(sale, m) / math.perm(FRUITS, m) for m in range(FRUITS + 1)])
        dirichlet = poch(alpha, counts).prod(axis=-1) / poch(sale * alpha, total)
        chance += prior[kind, sale] * on_sale[met] * dirichlet
    return chance


@pytest.mark.parametrize("pieces", [[3], [3, 3, 3, 3], [1, 5, 1, 5, 9, 5, 1], list(range(1, 13))])
def test_its_posterior_is_bayes_rule_for_single_pieces(pieces):
    seen = [(0, number, single(points)) for number, points in enumerate(pieces)]
    posterior = decide(20, 0, seen, left=20 - len(seen))[1]["serving"]["market"]["mean"]
    counts = sum(map(single, pieces))
    exact = chance_of_pieces(counts + np.eye(FRUITS, dtype=int), market.prior())
    assert posterior == pytest.approx(exact / exact.sum(), rel=0.005)


@pytest.mark.parametrize(
    ("size", "bowl", "weights", "deals", "least"),
    [
        (3, 1, "random", 4000, 0.78),
        (6, 100, "uniform", 1500, 0.75),
        (13, 12, "random", 600, 0.74),
        (26, 36, [1, 1] + [0] * 10, 200, 0.78),
        (13, 10_000, "random", 100, 0.6),
        (400, 3, "random", 15, 0.86),
    ],
)
def test_it_gets_most_of_the_prophets_gain(size, bowl, weights, deals, least):
    gain, prophet = gains("champion", size, deals, min(size, 26), bowl=bowl, market=weights)
    assert least < gain.sum() / prophet.sum() < 1


class TinyGame:
    """Every deal of up to 3 diners and 2 pieces from the `random` market, among `threshold`.

    An array has one axis for each bowl of a helping, over all the bowls that there can be.
    """

    def __init__(self, size, pieces):
        self.size, eye = size, np.eye(FRUITS, dtype=np.int8)
        self.fruits = np.array(list(itertools.combinations_with_replacement(range(FRUITS), pieces)))
        self.bowls = eye[self.fruits].sum(axis=1, dtype=np.int8)
        self.worth = self.bowls @ POINTS
        self.axes = np.ix_(*[range(len(self.bowls))] * size)
        self.dished, left = 1.0, 0  # the chance of a helping's bowls, given its serving bowl
        for axis in reversed(self.axes):
            left = left + self.bowls[axis]
            self.dished = self.dished * self._chance_of_bowl(axis, left)
        codes = sum((self.bowls @ 7 ** np.arange(FRUITS))[axis] for axis in self.axes)
        _, examples, serving = np.unique(codes, return_index=True, return_inverse=True)
        self.serving = serving.reshape(codes.shape)
        counts = left.reshape(-1, FRUITS)[examples].astype(int)
        orders = math.factorial(size * pieces) / poch(1, counts).prod(axis=1)
        self.bought = orders * chance_of_pieces(counts, market.prior(random=1))

    def _chance_of_bowl(self, axis, left):
        total = int(left.reshape(-1, FRUITS)[0].sum())
        fruits = np.broadcast_to(self.fruits[axis], (*left.shape[:-1], self.fruits.shape[1]))
        a, *rest = np.moveaxis(np.take_along_axis(left, fruits, -1).astype(float), -1, 0)
        if not rest:
            return a / total
        b, pairs = rest[0], total * (total - 1)
        # A cluster stops at one piece one time in three, or when it takes the last of its fruit.
        mixed = a * b * (np.where(a > 1, 1 / 3, 1) + np.where(b > 1, 1 / 3, 1)) / pairs
        same = a / total * 2 / 3 + a * (a - 1) / pairs / 3
        return np.where(fruits[..., 0] == fruits[..., 1], same, mixed)

    @functools.cached_property
    def likes(self):
        """[bowl, bowl]: the chance that a `threshold` diner of unknown taste would keep both."""

        @functools.cache
        def both(counts):
            tastes = np.array(list(itertools.permutations(POINTS - 6.5, len(counts))))
            return (tastes @ np.array(counts) > 0).all(axis=1).mean()

        bowls = self.bowls.tolist()
        pairs = itertools.product(bowls, bowls)
        found = [both(tuple(sorted(filter(any, zip(*pair, strict=True))))) for pair in pairs]
        return np.reshape(found, (len(bowls), -1))

    def routes(self, place):
        """The numbers of the bowls that may reach a place in line, each with its chance."""
        if place == 0:
            return {tuple(range(self.size)): 1.0}
        routes = defaultdict(float)
        for numbers, chance in self.routes(place - 1).items():
            a, b = self.axes[numbers[0]], self.axes[numbers[1]]
            keeps = [self.likes[a, a], self.likes[b, b] - self.likes[a, b]][: len(numbers) - 1]
            for kept, keep in zip(numbers, [*keeps, 1 - sum(keeps)], strict=True):
                routes[tuple(number for number in numbers if number != kept)] += chance * keep
        return routes

    def solve(self, seat, past, servings):
        """The best policy's and the champion's gain in one helping, by backward induction."""
        helping, found = int(bool(past)), np.zeros(2)
        trees, dealt = defaultdict(float), servings[self.serving] * self.dished
        for numbers, chance in self.routes(self.size - 1 - seat if past else seat).items():
            unseen = tuple(set(range(self.size)) - set(numbers))
            trees[numbers[:-1]] += (dealt * chance).sum(axis=unseen)
        for numbers, chances in trees.items():
            found -= (chances * sum(np.ix_(*[self.worth] * chances.ndim))).sum() / chances.ndim
            best = its = chances @ self.worth
            for left in range(1, chances.ndim):
                chances = chances.sum(axis=-1)
                keeps = np.zeros(chances.shape, bool)
                for bowls in zip(*chances.nonzero(), strict=True):
                    seen = [(helping, numbers[i], self.bowls[b]) for i, b in enumerate(bowls)]
                    keeps[bowls] = decide(self.size, seat, past + seen, left)[0]
                best = np.maximum(chances * self.worth, best).sum(axis=-1)
                its = np.where(keeps, chances * self.worth, its).sum(axis=-1)
            found += best, its
        return found

    def first_helpings(self, seat, sample):
        """What a seat may see in the first helping, with the weight of each serving bowl.

        With `sample`, only that many are drawn, and weighted to stand for them all.
        """
        dealt, views, chances = self.bought[self.serving] * self.dished, [], []
        joints = {numbers: dealt * chance for numbers, chance in self.routes(seat).items()}
        for numbers, joint in joints.items():
            seen = joint.sum(axis=tuple(set(range(self.size)) - set(numbers)))
            views += [(numbers, bowls) for bowls in np.ndindex(seen.shape)]
            chances += seen.ravel().tolist()
        rng = np.random.default_rng(6)
        for i in rng.choice(len(views), sample, p=chances) if sample else range(len(views)):
            seen = dict(zip(*views[i], strict=True))
            index = tuple(seen.get(number, slice(None)) for number in range(self.size))
            weights = joints[views[i][0]][index] / (sample * chances[i] if sample else 1)
            servings = np.bincount(self.serving[index].ravel(), weights.ravel(), len(self.bought))
            yield [(0, number, self.bowls[bowl]) for number, bowl in seen.items()], servings

    def gains(self, sample=None):
        """The best policy's and the champion's gain over blind, in a mean seat."""
        total = sum(self.solve(seat, [], self.bought) for seat in range(self.size - 1))
        for seat in range(1, self.size):
            total += sum(self.solve(seat, *first) for first in self.first_helpings(seat, sample))
        return total / self.size


@pytest.mark.parametrize(
    ("size", "pieces", "sample"), [(2, 1, 0), (2, 2, 0), (3, 1, 0), (3, 2, 12)]
)
def test_it_comes_close_to_the_exact_optimum_of_a_tiny_game(size, pieces, sample):
    game = TinyGame(size, pieces)
    assert (game.bought[game.serving] * game.dished).sum() == pytest.approx(1)
    best, its = game.gains(sample)
    print(f"\n{size} diners, {pieces} a bowl: {its:.4f} of {best:.4f} = {its / best:.4f}")
    assert 0.99 * best < its <= best + 1e-9
    if not sample:  # the enumeration and the simulator must be of the same game
        played = gains("champion", size, 20_000, bowl=pieces)[0]
        assert played.mean() == pytest.approx(its, abs=4 * played.std() / len(played) ** 0.5)
