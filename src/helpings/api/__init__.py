"""`helpings.play` and `helpings.tournament`: from a user's options to a result."""
