"""Fit the Ice Cream champion's weights by an evolution strategy.

One deal is played twice, with the weights nudged one way and the other, and they step towards the
better game.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.optimize import linprog

from helpings.icecream.constants import CELLS, TURNS
from helpings.icecream.players.champion import trust
from helpings.icecream.players.champion.weights import ENDING, LARGE, STAGES, W
from training.icecream import arena

SIZES = (2, 3, 4, 4, 8, 8, 12, 12, 80)
FLAVORS = (3, 4, 6, 6, 12, 12)
# Copies heed prices more closely than other givers do. Expecting a little less of that than the
# fit finds costs copies next to nothing, and keeps it from overpaying among those others.
_LESS_HEEDED = 0.15
_THREADS = ThreadPoolExecutor(2)  # one for each game of a pair

# How far each weight is nudged. A star lets it vary with the flavors and the size as well.
NUDGES = {
    "base": """choosy* .15 heeded* .12 handy* .2 telling* .3 settle* .5 steady* .5 heat* .25
        giving* .05 haste* .2 wanted* .4 rival_first .04 picky_first* .04 as_seen* .25""",
    "opening": """choosy .3 heeded .4 handy .5 telling .5 heat* .5 giving* .25 haste .4 wanted .6
        picky_first .1 as_seen .4""",
    "ending": "heat* .6 giving* .1 haste* .3 wanted* .6 picky_first* .1 as_seen .4",
    "last_turns": "heat* .6 giving* .15 haste .4 wanted .6 picky_first .15",
    "last_round": "heat .4 giving* .1 haste .3 wanted .6 picky_first .1",
    "doubt": "haste* .15 wanted* .6 rival_first* .7",
    "doubt_pair": "heat .4 haste .15 wanted .6 rival_first .7",
}
# The stages that are fitted together, their deals, the pairs of games on each deal, and the step.
PARTS = {
    "trusting": (
        (["base"], 12_000, 1, 3.0),
        (["opening"], 3000, 2, 4.0),
        (["ending", "last_turns", "last_round"], 2500, 6, 5.0),
    ),
    "doubting": ((["doubt"], 6000, 1, 1.0), (["doubt_pair"], 1500, 1, 2.0)),
}


def regrets(points):
    """What the best split of the tub loses for each cell that a seat takes of a flavor."""
    size, flavors = points.shape
    sums = np.r_[np.kron(np.eye(size), np.ones(flavors)), np.kron(np.ones(size), np.eye(flavors))]
    cells = [CELLS / size] * size + [CELLS / flavors] * flavors
    duals = -linprog(-points.ravel(), A_eq=sums, b_eq=cells).eqlin.marginals
    return duals[:size, None] + duals[size:] - points


def trial(stage, brain, size, flavors, rng):
    """A function from weights to their share on one new deal, up to a constant.

    The opening and the ending are played alone, which is quicker and less noisy.
    """
    seats = arena.among_strangers(size, rng) if "doubt" in stage else arena.copies(size)
    brain = brain._replace(stance=trust.DOUBTING if "doubt" in stage else trust.TRUSTING)
    start = arena.Position(arena.SEED, flavors, int(rng.integers(2**31)), seats, of_one_mind=True)
    span = max(start.span, start.blind / 8)  # some deals leave next to nothing to gain
    if stage == "ending":
        start = start.play(brain, TURNS - ENDING + 4)
    if stage != "opening":
        return lambda nudged: start.play(brain._replace(weights=nudged)).gain() / span
    regret = regrets(start.tables[0]["points"][:size, :flavors].astype(float))

    def share(nudged):
        sight = start.play(brain._replace(weights=nudged), 40).tables[0]["sight"]
        return -(sight["bowls"][:size, :flavors] * regret).sum() / size / span

    return share


def evolve(brain, stages, deals, pairs, step, rng):
    """The brain's weights, with those of some stages fitted."""
    nudges, starred = np.zeros((2, len(W), len(STAGES)))
    for stage in stages:
        words = NUDGES[stage].split()
        for name, nudge in zip(words[::2], words[1::2], strict=True):
            at = getattr(W, name.rstrip("*")), STAGES.index(stage)
            nudges[at], starred[at] = float(nudge), name.endswith("*")
    middle = np.array([np.log(np.divide(values, 6)).mean() for values in (FLAVORS, SIZES)])

    fitted, visited = brain.weights, []
    for number in range(deals):
        size, flavors = 2 if "doubt_pair" in stages else rng.choice(SIZES), rng.choice(FLAVORS)
        share = trial(stages[0], brain._replace(weights=fitted), size, flavors, rng)
        table = np.log([flavors / 6, min(size, LARGE) / 6]) - middle
        for _ in range(pairs):
            nudge = np.zeros_like(fitted)
            nudge[..., 0] = nudges * rng.choice([-1, 1], nudges.shape)
            more, less = _THREADS.map(share, (fitted + nudge, fitted - nudge))
            lead = np.clip((more - less) / 2, -0.04, 0.04)
            move = step * (1 - 0.7 * number / deals) * lead * nudge
            move[..., 1:] = (move[..., 0] * starred)[..., None] * table
            move[..., 0] -= move[..., 1:] @ middle
            fitted = fitted + move
        visited.append(fitted)
    return np.mean(visited[deals // 2 :], axis=0).round(3)


def fit(brain, part, effort, rng):
    for stages, deals, pairs, step in PARTS[part]:
        print(f"Fitting: {', '.join(stages)}.", flush=True)
        weights = evolve(brain, stages, round(effort * deals), pairs, step, rng)
        brain = brain._replace(weights=weights)
    if part == "trusting":
        weights[W.heeded, STAGES.index("base"), 0] -= _LESS_HEEDED
    return weights.round(3)
