"""The game as observations, actions and rewards. `tajsim.environment` is the way in."""
