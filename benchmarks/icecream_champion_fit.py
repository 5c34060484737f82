"""Fit the Ice Cream champion's weights.json and trust.json, and write them into the package.

    python benchmarks/icecream_champion_fit.py [--effort N]

The weights start from icecream_champion_start.json and follow an evolution strategy: play one
deal twice, with the weights nudged one way and the other, and step towards the better game.
The trust network is then fitted to tell tables of givers from selfish ones.
"""

import argparse
import json
from pathlib import Path

import icecream_champion_arena as arena
import numpy as np
from scipy.optimize import linprog, minimize
from scipy.special import expit

from helpings.icecream.players.champion import trust, weights
from helpings.icecream.players.champion.weights import ENDING, LARGE, TERMS, W
from helpings.icecream.shape import CELLS, FLAVOR_COUNTS, TURNS

SEED = 1000  # no reported figure uses it
SIZES = (2, 3, 4, 4, 8, 8, 12, 12, 40)
FLAVORS = (3, 4, 6, 6, 12, 12)

# How far each weight is nudged. A star lets it vary with the flavors and the size as well.
NUDGES = {
    "base": """choosy* .15 heeded* .12 handy* .2 forget .6 telling* .3 settle .5 stray* .4
        steady .5 heat* .2 glut* .5 giving* .08 plenty* .25 few .5 fussy .5 keen* .5 hope .6
        mine .6 above .5 deeper .7 above_clash .6 level .6 level_clash .4 spare .6 terrain* .25
        follow* .5 soon .7 within .4 pass_price .5 usual .6 again .3 kept .15 single .15 pair .15
        triple .25 four .4 high* .04 floor .15 side_step .05 side_wall .06 side_cliff .08
        corner_step .04 corner_wall .05 corner_cliff .06 far_step .03 far_wall .04 far_cliff .05
        steep .5 rival_first .3""",
    "opening": """choosy .3 heeded .4 handy .5 telling .5 stray .8 heat .5 glut 1 giving .3
        plenty .5 terrain .4 follow .8 keen .7 mine .7 kept .3 single .3 pair .3 four .6 high .15
        side_step .1 corner_step .08 far_step .06 again .7 pass_price .8""",
    "ending": """heat* .4 glut 1 giving* .15 plenty* .5 few .7 fussy .6 keen* .6 mine* .7 above .7
        level .7 level_clash .6 above_clash .7 terrain* .4 follow* .7 within .6 pass_price* .6
        usual .7 again .5 kept* .3 single .3 pair .3 four .6 high* .2 floor* .4 side_step .12
        corner_step .1 far_step .08 steep .7""",  # here a star is for the last turns and round
    "doubt": """giving* .2 plenty* .4 few .6 race* .2 rivals* .1 terrain* .5 follow* .5 keen .5
        mine .7 pass_price .8 usual .8 again .6 high .15 kept .4 single .4 rival_first 3""",
    "doubt_pair": """giving .2 plenty .4 few .6 race .2 rivals .08 heat .4 glut .8 terrain .5
        follow .6 keen .6 mine .7 fussy .7 level .7 level_clash .6 above .7 steep .7 pass_price .8
        again 1.5 rival_first 4 high .15 kept .4 single .4 pair .4 four .7 floor .4 side_step .12
        corner_step .1 far_step .08""",
}
# The term fitted, its deals, the pairs of games on each deal, and the step.
STAGES = (
    ("base", 2200, 1, 2.5),
    ("opening", 100, 3, 3.0),
    ("ending", 100, 10, 5.0),
    ("doubt", 2000, 1, 0.6),
    ("doubt_pair", 1000, 1, 2.0),
)


def regrets(points):
    """What the best split of the tub loses for each cell that a seat takes of a flavor."""
    size, flavors = points.shape
    sums = np.r_[np.kron(np.eye(size), np.ones(flavors)), np.kron(np.ones(size), np.eye(flavors))]
    cells = [CELLS / size] * size + [CELLS / flavors] * flavors
    duals = -linprog(-points.ravel(), A_eq=sums, b_eq=cells).eqlin.marginals
    return duals[:size, None] + duals[size:] - points


def trial(term, fitted, size, flavors, rng):
    """A function from weights to their share on one new deal, up to a constant.

    The opening and the ending are played alone, which is quicker and less noisy.
    """
    seats = arena.among_strangers(size, rng) if "doubt" in term else arena.copies(size)
    network = arena.DOUBTING if "doubt" in term else arena.TRUSTING
    start = arena.Position(SEED, flavors, int(rng.integers(2**31)), seats, of_one_mind=True)
    span = max(start.span, start.blind / 8)  # some deals leave next to nothing to gain
    if term == "ending":
        start = start.play(fitted, network, TURNS - ENDING + 4)
    if term != "opening":
        return lambda nudged: start.play(nudged, network).gain() / span
    regret = regrets(start.tables[0]["points"][:size, :flavors].astype(float))

    def share(nudged):
        bowls = start.play(nudged, network, 40).tables[0]["sight"]["bowls"][:size, :flavors]
        return -(bowls * regret).sum() / size / span

    return share


def evolve(fitted, term, deals, pairs, step, rng):
    column, words = TERMS.index(term), NUDGES[term].split()
    after = slice(column + 1, column + 3)
    nudges, starred = np.zeros(fitted.shape), np.zeros(len(W))
    for name, nudge in zip(words[::2], words[1::2], strict=True):
        weight = W[name.rstrip("*")]
        nudges[weight, column], starred[weight] = float(nudge), name.endswith("*")
    if term == "ending":
        nudges[:, after] = (nudges[:, column] * starred)[:, None]
    middle = np.array([np.log(np.divide(values, 6)).mean() for values in (FLAVORS, SIZES)])

    visited = []
    for number in range(deals):
        size, flavors = 2 if term == "doubt_pair" else rng.choice(SIZES), rng.choice(FLAVORS)
        share = trial(term, fitted, size, flavors, rng)
        for _ in range(pairs):
            nudge = nudges * rng.choice([-1, 1], fitted.shape)
            lead = np.clip((share(fitted + nudge) - share(fitted - nudge)) / 2, -0.04, 0.04)
            move = step * (1 - 0.7 * number / deals) * lead * nudge
            if term in ("base", "doubt"):
                table = np.log([flavors / 6, min(size, LARGE) / 6]) - middle
                move[:, after] = np.outer(move[:, column] * starred, table)
                move[:, column] -= move[:, after] @ middle
            fitted = fitted + move
        visited.append(fitted)
    return np.mean(visited[deals // 2 :], axis=0).round(3)


def watch_tables(fitted, games, rng):
    """Rows of signs as seat 0 saw them, whether the others were selfish, and each row's weight."""
    rows = []
    for game in range(games):
        size = rng.choice([2, 2, 3, 4, 4, 4, 5, 6, 8, 8, 12, 12, 20, 40, 61, 120])
        flavors = rng.choice([*FLAVOR_COUNTS, 3, 3, 6, 12])
        # Doubting givers is the dearer mistake, and misers are rarer than the careless.
        if game % 7 < 3:
            seats, weight = arena.copies(size), 4.0
        elif game % 7 < 6:
            seats, weight = arena.among_strangers(size, rng), 1.3
        else:
            seats, weight = arena.among_misers(min(size, LARGE)), 0.4
        selfish = seats["kind"].any()
        # Givers have fits of doubt too, so that the network learns to forgive a false alarm.
        doubtful = game % 2 if selfish else game % 2 * 0.15
        position = arena.Position(SEED, flavors, game, seats, arena.MISER not in seats["kind"])
        mind = arena.new_minds(1)[0]
        for turn in (2, 3, 4, 6, 8, 11, 14, 18, 24, 32, 44, 60, 80, 100, 110, 116):
            brief = selfish or turn < 40
            network = arena.DOUBTING if brief and rng.random() < doubtful else arena.TRUSTING
            position = position.play(fitted, network, turn)
            sight = position.tables.copy()[0]["sight"]
            sight["seat"] = 0
            arena.catch_up(sight, mind, fitted)
            trust.inspect(mind, sight)
            if mind["watched"]:
                rows.append([*mind["signs"], selfish, weight * min(1, turn / 8)])
    rows = np.array(rows)
    return rows[:, :-2], rows[:, -2], rows[:, -1]


def fit_network(signs, selfish, weight, rng, units=12, decay=2.0):
    """Weighted logistic regression through one layer of tanh units."""
    mean, spread = signs.mean(axis=0), signs.std(axis=0)
    mean[-1], spread[-1] = 0, 1  # the constant sign
    inputs = (signs - mean) / spread

    def loss(flat):
        network = flat.reshape(units, -1)
        hidden = np.tanh(inputs @ network[:, :-1].T)
        odds = hidden @ network[:, -1]
        error = weight * (expit(odds) - selfish)
        slope = np.c_[
            (error[:, None] * network[:, -1] * (1 - hidden**2)).T @ inputs, error @ hidden
        ]
        total = weight @ np.logaddexp(0, np.where(selfish, -odds, odds))
        return total + decay * flat @ flat, slope.ravel() + 2 * decay * flat

    start = rng.normal(0, 0.3, units * (signs.shape[1] + 1))
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300})
    network = found.x.reshape(units, -1)
    network[:, :-1] /= spread
    network[:, -2] -= network[:, :-1] @ mean
    return network.round(3)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--effort", type=float, default=1, help="multiplies the number of deals")
    effort, rng = parser.parse_args().effort, np.random.default_rng(SEED)

    fitted = weights.read(Path(__file__).with_name("icecream_champion_start.json"))
    for term, deals, pairs, step in STAGES:
        print(f"Fitting the {term} terms.", flush=True)
        fitted = evolve(fitted, term, round(effort * deals), pairs, step, rng)
    print("Fitting the trust network.", flush=True)
    network = fit_network(*watch_tables(fitted, round(effort * 6000), rng), rng)

    lines = [
        f'  "{weight.name}": {json.dumps({t: x for t, x in zip(TERMS, row, strict=True) if x})}'
        for weight, row in zip(W, fitted.tolist(), strict=True)
    ]
    weights.FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    trust.FILE.write_text("[\n" + ",\n".join(f"  {row}" for row in network.tolist()) + "\n]\n")


if __name__ == "__main__":
    main()
