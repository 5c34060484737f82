"""What a game, a player, a fault and a record are. Knows no game."""
