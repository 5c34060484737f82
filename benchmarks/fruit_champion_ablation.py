"""What each part of the Fruit Salad champion is worth: its share with that part taken out.

python -m benchmarks.fruit_champion_ablation --market random --games 20000

The network was fitted to the whole model, so the model's parts are taken out with the network
off. Every variant meets the same bowls.
"""

import numba
import numpy as np

from benchmarks.fruit_champion import arguments
from benchmarks.measuring import share
from helpings.core import streams
from helpings.fruit import deal, players, rules
from helpings.fruit.constants import FRUITS
from helpings.fruit.game import GAME
from helpings.fruit.players import champion
from helpings.fruit.players.champion import market, serving, tally, waiting
from training.fruit.fit import new_table, play_baselines, sit

VARIANTS = (
    "the champion",
    "no network",
    "and the first helping forgotten",
    "and one flat Dirichlet for a prior",
    "and clusters ignored",
    "and bowls drawn with replacement",
    "and one piece treated as normal",
)
WHOLE, MODEL, FORGETFUL, FLAT, UNCLUSTERED, REPLACED, NORMAL = range(7)


def variant_models():
    models = champion.MODEL.repeat(len(VARIANTS))
    flat = np.zeros_like(market.prior())
    flat[market.CONCENTRATIONS == 1, FRUITS] = 1
    models["odds"][FLAT] = market.log_odds(flat)
    return models


@numba.njit
def keeps(variant, sight, seen, memo, model):
    if variant < MODEL:
        champion.foresee(sight, seen, memo, model)
        return champion.margin(sight, memo, model) >= 0
    tally.update(memo.tally, sight, seen)
    size, clumping = sight.size, memo.tally.clumping
    sight.size = 10**8 if variant == REPLACED else size
    memo.tally.clumping = 1.0 if variant == UNCLUSTERED else clumping
    serving.infer(memo.serving, memo.tally, sight, model.odds)
    sight.size, memo.tally.clumping = size, clumping
    waiting.appraise(memo.waiting, memo.serving, memo.tally, sight)
    value = memo.waiting.value
    if variant == NORMAL and memo.tally.pieces == 1:
        value = min(memo.waiting.mean + memo.waiting.spread * waiting.NORMAL[sight.left], FRUITS)
    return memo.waiting.offer >= value - 1e-6


@numba.njit
def gains(spec, keys, deals, models, table, minds, seen):
    """[variant, deal]: the gain over blind, summed over seats. The last row is the prophet's."""
    found, mind, row = np.zeros((len(models) + 1, deals)), minds[0], seen[0]
    for number in range(deals):
        deal.draw(table, spec, keys, number)
        play_baselines(table, minds, seen, np.zeros(2))
        for turn in range(2 * table.size):
            start, end = sit(table, turn // 2, turn % 2, mind, row)
            worths = np.array(
                [rules.worth(bowl.bowl, mind.sight.points) for bowl in row[start:end]]
            )
            found[-1, number] += worths.max() - worths.mean()
            for variant in range(len(models)):
                players.forget(mind, keys, 0, 0)
                first, at = start if variant == FORGETFUL else 0, start
                while at < end - 1:
                    mind.sight.count, mind.sight.left = at - first + 1, end - at - 1
                    if keeps(variant, mind.sight, row[first:], mind.champion, models[variant]):
                        break
                    at += 1
                found[variant, number] += worths[at - start] - worths.mean()
    return found


def main():
    args = arguments(__doc__).parse_args()
    models, table, results = variant_models(), new_table(), []
    for setting in GAME.grid(args.size, {"bowl": args.bowl, "market": args.market}):
        spec, keys = np.array(setting.spec, float), streams.keys(args.seed, setting.spec)
        results.append(gains(spec, keys, args.games // setting.size, models, *table))
    for variant, name in enumerate(VARIANTS):
        base = WHOLE if variant <= MODEL else MODEL
        level = share((found[variant], found[-1]) for found in results)
        loss = share(((found[base] - found[variant], found[-1]) for found in results), 4)
        print(f"{name:36} {level}   loses {loss}")


if __name__ == "__main__":
    main()
