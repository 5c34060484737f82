"""The network that turns the outlook into this turn's tables for `terrain`.

Each flavor goes through the same layers, and hears the mean of all flavors between them. So one
network serves any number of flavors. `training/icecream/fit.py` trains it.
"""

from pathlib import Path

import numpy as np

from helpings.core.jit import Struct, kernel
from helpings.icecream.players.champion.compiling import keep_small
from helpings.icecream.players.champion.mind import COVERED, FACTS, KINDS, SLOTS, UNITS, WIDE

DEEP, NARROW = 2, 32  # hidden layers, and the width of the last one
NETWORK = np.dtype(
    [
        ("first", np.float32, (FACTS, WIDE)),
        ("own", np.float32, (DEEP, WIDE, WIDE)),
        ("mean", np.float32, (DEEP, WIDE, WIDE)),
        ("bias", np.float32, (DEEP, WIDE)),
        ("narrow", np.float32, (WIDE, NARROW)),
        ("covered", np.float32, NARROW),  # how a covered cell differs from the mean flavor
        ("last", np.float32, (NARROW, SLOTS * UNITS)),
        ("tables", np.float32, SLOTS * UNITS),  # the last layer's bias
        ("clashing", np.float32, (2 * KINDS, UNITS)),
    ]
)

FILES = {company: Path(__file__).with_name(f"{company}.npy") for company in ("givers", "selfish")}
NETWORKS = np.array([np.load(file) for file in FILES.values()])  # [doubt]


@kernel
def _add_product(out: Struct, inputs: Struct, weights: Struct) -> None:
    for i in range(0, len(weights), 4):
        a, b, c, d = inputs[i], inputs[i + 1], inputs[i + 2], inputs[i + 3]
        for j in range(len(out)):
            out[j] += (
                a * weights[i, j]
                + b * weights[i + 1, j]
                + c * weights[i + 2, j]
                + d * weights[i + 3, j]
            )


@kernel
def tabulate(mind: Struct, flavors: int, network: Struct) -> None:
    """Fill `mind.ground` from `mind.facts`."""
    keep_small()
    hidden, common, step, ground = mind.hidden, mind.common, mind.step, mind.ground
    for flavor in range(flavors):
        for j in range(WIDE):
            hidden[flavor, j] = 0
        _add_product(hidden[flavor], mind.facts[flavor], network.first)
    for layer in range(DEEP + 1):
        for j in range(WIDE):
            hidden[COVERED, j] = 0
        for flavor in range(flavors):
            for j in range(WIDE):
                hidden[flavor, j] = max(hidden[flavor, j], 0)
                hidden[COVERED, j] += hidden[flavor, j] / flavors
        if layer < DEEP:
            for j in range(WIDE):
                common[j] = network.bias[layer, j]
            _add_product(common, hidden[COVERED], network.mean[layer])
            for flavor in range(flavors):
                for j in range(WIDE):
                    step[j] = hidden[flavor, j]
                    hidden[flavor, j] += common[j]
                _add_product(hidden[flavor], step, network.own[layer])

    for row in range(flavors + 1):
        flavor = row if row < flavors else COVERED
        for j in range(NARROW):
            step[j] = network.covered[j] * (flavor == COVERED)
        _add_product(step[:NARROW], hidden[flavor], network.narrow)
        for j in range(SLOTS * UNITS):
            ground.tables[flavor, j] = network.tables[j]
        _add_product(ground.tables[flavor], step, network.last)
    for kind in range(2 * KINDS):
        for j in range(UNITS):
            ground.clashing[kind * UNITS + j] = network.clashing[kind, j]
