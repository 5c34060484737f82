"""Finding players, with one class for each kind, and seating them."""
