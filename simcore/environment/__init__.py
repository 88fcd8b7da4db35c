"""The game as observations, actions and rewards. `strategies/environment.py` is the way in."""
