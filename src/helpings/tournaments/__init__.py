"""Planning, playing, storing and ranking many games. Knows no game."""
