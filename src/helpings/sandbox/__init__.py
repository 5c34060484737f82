"""Processes, their limits and their guards. Knows no game and no kind of player."""
