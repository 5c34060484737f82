"""An Ice Cream player. Try it with: helpings check icecream THIS_FILE"""

from helpings import Seat, icecream


class Player:
    def __init__(self, seat: Seat) -> None:
        # seat.points[flavor] is what one cell is worth to you.
        # Also there: seat.index, seat.size, seat.rng (NumPy's) and seat.log.
        self.seat = seat
        self.points: list[int] = seat.points.tolist()

    def act(self, view: icecream.View) -> icecream.Scoop | icecream.Pass:
        """Called again and again until you pass. Return Scoop(x, y) or Pass(to)."""

        def points_a_cell(spoonful: icecream.Spoonful) -> float:
            flavors = view.flavors(spoonful)
            return sum(self.points[flavor] for flavor in flavors) / len(flavors)

        # Also there: view.top[x, y], view.height[x, y], view.room, view.left and view.history.
        spoonfuls = view.scoops()  # the legal ones
        if spoonfuls:
            return max(spoonfuls, key=points_a_cell)

        # Half of your score is the others' mean. An idea: guess their tastes from view.bowls.
        to = self.seat.rng.choice(view.eligible())
        self.seat.log(f"passing to seat {to}")  # the replay viewer shows what you log or print
        return icecream.Pass(to)
