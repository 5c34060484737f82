"""Where a chart's numbers fall along its sides."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from helpings.core.review import Chart


@dataclass(frozen=True)
class Axis:
    ticks: list[float]

    @classmethod
    def over(cls, values: Iterable[float], steps: int = 5) -> Axis:
        """Round ticks, from the last at or below the values to the first at or above."""
        low, *_, high = sorted([*values] * 2)
        if high - low < 1e-6:
            low, high = low - 1, high + 1
        power = 10.0 ** math.floor(math.log10((high - low) / steps))
        step = next(power * n for n in (1, 2, 5, 10) if power * n * steps >= high - low - 1e-9)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        return cls([round(step * i, 9) for i in range(first, last + 1)])

    def at(self, value: float) -> float:
        """In percent of the axis. What lies beyond an end is drawn at that end."""
        low, high = self.ticks[0], self.ticks[-1]
        return round(100 * min(max((value - low) / (high - low), 0), 1), 2)


def axes(chart: Chart) -> tuple[Axis, Axis]:
    xs = [x for line in chart.lines for x, _ in line.points] + list(chart.ticks)
    ys = [y for line in chart.lines for _, y in line.points]
    ys += [y for line in chart.lines for _, *ends in line.bars for y in ends]
    spare = 0.3 if min(xs) == max(xs) or any(line.bars for line in chart.lines) else 0
    return Axis([min(xs) - spare, max(xs) + spare]), Axis.over(ys if any(ys) else [0, 1], steps=4)
