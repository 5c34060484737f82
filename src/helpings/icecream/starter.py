"""An Ice Cream player. Try it with: helpings check icecream THIS_FILE"""

import numpy as np

from helpings import Seat, icecream


class Player:
    def __init__(self, seat: Seat) -> None:
        # seat.points[flavor] is what one cell is worth to you.
        # Also there: seat.index, seat.size, seat.rng (NumPy's) and seat.log.
        self.seat = seat

    def act(self, view: icecream.View) -> icecream.Scoop | icecream.Pass:
        """Called again and again until you pass. Return Scoop(x, y) or Pass(to)."""
        # Both are arrays over the spoon's places [x, y], with 0 where it is not legal now.
        cells = view.cells  # how many it would take
        points = view.worth(self.seat.points)  # and what they are worth to you
        best = int((points / np.maximum(cells, 1)).argmax())
        x, y = divmod(best, cells.shape[1])
        if cells[x, y]:
            return icecream.Scoop(x, y)

        # Also there: view.top[x, y], view.height[x, y], view.room, view.left and view.history.
        # Half of your score is the others' mean. An idea: guess their tastes from view.bowls.
        to = int(self.seat.rng.choice(view.eligible()))
        self.seat.log(f"passing to seat {to}")  # the replay viewer shows what you log or print
        return icecream.Pass(to)
