"""Finding a player, and running it in a process of its own. Knows no game."""
