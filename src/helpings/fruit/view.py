"""What a Python player sees."""

from helpings.core.seat import Ints, lazy, private


class View:
    def __init__(self, seen: Ints, which: list[tuple[int, int]], left: int, writable: bool) -> None:
        self.seen = private(seen, writable)  # [i, fruit]: every bowl that has reached you so far
        self.bowl = private(seen[-1], writable)  # [fruit]: the last of those, which is on offer
        self.helping = which[-1][0]  # 0 or 1
        self.left = left  # bowls that will reach you after this one, in this helping
        self._which, self._count, self._writable = which, len(which), writable

    @lazy
    def seen_helping(self) -> Ints:
        """[i]: the helping of each bowl in `seen`."""
        return private([helping for helping, _ in self._which[: self._count]], self._writable)

    @lazy
    def seen_number(self) -> Ints:
        """[i]: its number in that helping. The gaps were kept before they reached you."""
        return private([number for _, number in self._which[: self._count]], self._writable)

    def __repr__(self) -> str:
        return f"View(bowl={self.bowl}, helping={self.helping}, left={self.left})"
