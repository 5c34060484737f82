"""An Ice Cream player that looks one spoonful ahead, and leaves others what they seem to like."""

import numpy as np

from helpings import Seat, icecream


class Player:
    def __init__(self, seat: Seat, give: float = 1.0, beam: int = 3) -> None:
        self.seat = seat
        self.give = give  # how much the others' tastes count against its own
        self.beam = beam  # how many spoonfuls it tries out

    def act(self, view: icecream.View) -> icecream.Scoop | icecream.Pass:
        values = self.values(view)
        rates = self.rates(view, values)
        best = np.argsort(rates, axis=None)[::-1][: self.beam]
        tried = [icecream.Scoop(*divmod(int(i), rates.shape[1])) for i in best]
        tried = [scoop for scoop in tried if view.cells[scoop]]
        if not tried:
            return icecream.Pass(self.seat.rng.choice(view.eligible()))

        def promise(scoop: icecream.Scoop) -> float:
            """Its own points a cell, and a little for the best spoonful that it would leave."""
            following = self.rates(view.after(scoop, self.seat.rng), values).max()
            return rates[scoop] + 0.2 * max(following, values.mean())

        return max(tried, key=promise)

    def values(self, view: icecream.View) -> np.ndarray:
        """Its own points for each flavor, less part of what the keenest other seat would get."""
        others = np.delete(view.bowls, self.seat.index, axis=0)
        others = others[others.any(axis=1)]
        if not len(others):
            return self.seat.points.astype(float)
        tastes = others.argsort(axis=1).argsort(axis=1) + 1  # the most eaten is the best liked
        return self.seat.points - self.give * tastes.max(axis=0)

    @staticmethod
    def rates(view: icecream.View, values: np.ndarray) -> np.ndarray:
        """[x, y]: the value a cell of each legal spoonful."""
        return np.where(view.cells, view.worth(values) / np.maximum(view.cells, 1), -np.inf)
