"""Planning, playing and storing many games."""
