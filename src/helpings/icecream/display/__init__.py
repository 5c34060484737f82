"""How the game is shown: frames and scripts for the viewer, and renders for RL."""
