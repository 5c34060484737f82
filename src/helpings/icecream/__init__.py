"""Ice Cream: share a tub with a family whose tastes you must guess."""

from helpings.icecream.view import Pass, Scoop, Spoonful, Turn, View

__all__ = ["Pass", "Scoop", "Spoonful", "Turn", "View"]
