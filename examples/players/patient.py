"""A Fruit Salad player that imagines the bowls to come, and keeps one that beats waiting."""

import numpy as np

from helpings import Seat, fruit


class Player:
    def __init__(self, seat: Seat, doubt: float = 1.0, nerve: float = 1.0) -> None:
        self.seat = seat
        self.doubt = doubt  # pieces of each fruit that it supposes to have seen already
        self.nerve = nerve  # 1 waits as long as pays on average; 0 keeps any bowl above the mean

    def act(self, view: fruit.View) -> bool:
        seat, pieces = self.seat, int(view.bowl.sum())

        # Guess the market from the fruit so far, and let the game's own dealer dish from it.
        weights = view.seen.sum(axis=0) + self.doubt
        imagined = fruit.dish(weights, 100, pieces, seat.rng) @ seat.points

        # Work back from the last bowl, which must be taken. With one more bowl to come, you get
        # the better of that bowl and what waiting was worth without it.
        waiting = mean = imagined.mean()
        for _ in range(view.left - 1):
            waiting = np.maximum(imagined, waiting).sum() / len(imagined)

        worth, bar = view.bowl @ seat.points, mean + self.nerve * (waiting - mean)
        seat.log(f"worth {worth}, waiting {bar:.1f}")
        return bool(worth > bar)
