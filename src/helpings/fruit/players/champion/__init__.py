"""The champion keeps a bowl that is worth more than the expected value of waiting.

A Bayesian model gives the mix of fruit to come and the value of waiting for it. A small network
corrects that value for what the model leaves out. See docs/fruit-champion.md.
"""

from pathlib import Path

import numpy as np

from helpings.core.jit import Struct, inlined, kernel
from helpings.fruit.constants import FRUITS
from helpings.fruit.players.champion import clues, market, network, serving, tally, waiting

_ODDS = market.log_odds(market.prior())
MODEL = np.zeros(1, [("odds", np.float64, _ODDS.shape), ("patience", network.NETWORK)])
MODEL["odds"] = _ODDS
FILE = Path(__file__).with_name("weights.npy")  # written by training/fruit/fit.py
MODEL["patience"]["weights"] = np.load(FILE)

# Only the tally lasts from one choice to the next.
CHAMPION = np.dtype(
    [
        ("tally", tally.TALLY),
        ("serving", serving.SERVING),
        ("waiting", waiting.WAITING),
        ("units", np.float32, network.UNITS),
    ],
    align=True,
)


@inlined
def foresee(sight: Struct, seen: Struct, memo: Struct, model: Struct) -> None:
    """Work out the mix of fruit to come, which is the same whatever the diner's taste."""
    tally.update(memo.tally, sight, seen)
    serving.infer(memo.serving, memo.tally, sight, model.odds)
    clues.position(memo.units, memo.serving, memo.tally, sight)


@inlined
def margin(sight: Struct, memo: Struct, model: Struct) -> float:
    """How far the bowl on offer beats waiting for that mix, in standard deviations of a bowl."""
    waiting.appraise(memo.waiting, memo.serving, memo.tally, sight)
    clues.of_offer(memo.units, memo.waiting, memo.serving, memo.tally, sight)
    value = memo.waiting.value + network.run(model.patience, memo.units) * memo.waiting.spread
    value = min(value, FRUITS * memo.tally.pieces)  # no bowl is worth more
    return float((memo.waiting.offer - value) / memo.waiting.spread)


@kernel
def keeps(sight: Struct, seen: Struct, memo: Struct) -> bool:
    foresee(sight, seen, memo, MODEL[0])
    return margin(sight, memo, MODEL[0]) >= 0
