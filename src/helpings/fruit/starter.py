"""A Fruit Salad player. Try it with: helpings check fruit THIS_FILE"""

from helpings import Seat, fruit


class Player:
    def __init__(self, seat: Seat) -> None:
        # seat.points[fruit] is what one piece is worth to you, from 1 to 12.
        # Also there: seat.index, seat.size, seat.rng (NumPy's) and seat.log.
        self.seat = seat

    def act(self, view: fruit.View) -> bool:
        """Return True to keep the bowl, or False to wait. You are asked only if you may choose."""
        worth = view.bowl @ self.seat.points  # view.bowl[fruit] counts the pieces
        usual = (view.seen @ self.seat.points).mean()  # over every bowl that has come by

        # The replay viewer shows what you log or print, move by move.
        self.seat.log(f"worth {worth}, usual {usual:.1f}, {view.left} bowls to come")

        # An idea: be pickier while many bowls are still to come.
        return bool(worth > usual)
