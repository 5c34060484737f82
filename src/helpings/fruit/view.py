"""What a Python player sees."""

from dataclasses import dataclass

from helpings.core.seat import Ints


@dataclass
class View:
    bowl: Ints  # [fruit]: the pieces in the bowl on offer
    helping: int  # 0 or 1
    left: int  # bowls that will reach you after this one, in this helping
    seen: Ints  # [i, fruit]: every bowl that has reached you in either helping, this one last
    seen_helping: Ints  # [i]: its helping
    seen_number: Ints  # [i]: its number in that helping; the gaps were kept before they reached you
