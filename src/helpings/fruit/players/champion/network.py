"""A ReLU network with two hidden layers and one output."""

import numpy as np

from helpings.core.jit import Struct, kernel

INPUTS, WIDTH = 40, 32
UNITS = INPUTS + 2 * WIDTH
# Row i leads from unit i to the next layer, and the last row to the output. In a record the
# shape is known when compiling, which nearly doubles the speed.
NETWORK = np.dtype([("weights", np.float32, (INPUTS + WIDTH + 1, WIDTH))])


@kernel
def run(network: Struct, units: Struct) -> float:
    """`units` starts with the inputs, and the hidden layers are written after them."""
    weights, start = network.weights, 0
    for end in range(INPUTS, UNITS, WIDTH):
        for j in range(WIDTH):
            units[end + j] = 0
        # Eight rows at a time, in a fixed order: quick, and the same on every processor.
        for row in range(start, end, 8):
            a, b, c, d = units[row], units[row + 1], units[row + 2], units[row + 3]
            e, f, g, h = units[row + 4], units[row + 5], units[row + 6], units[row + 7]
            for j in range(WIDTH):
                low = a * weights[row, j] + b * weights[row + 1, j]
                low += c * weights[row + 2, j] + d * weights[row + 3, j]
                high = e * weights[row + 4, j] + f * weights[row + 5, j]
                high += g * weights[row + 6, j] + h * weights[row + 7, j]
                units[end + j] += low + high
        for j in range(WIDTH):
            units[end + j] = max(units[end + j], np.float32(0))
        start = end
    total = 0.0
    for j in range(WIDTH):
        total += units[start + j] * weights[-1, j]
    return total
