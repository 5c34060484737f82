"""Fruit Salad: keep this bowl, or wait for a better one?"""

from helpings.fruit.constants import NAMES
from helpings.fruit.view import View

__all__ = ["NAMES", "View"]
