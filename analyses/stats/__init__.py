"""Statistics on merged sums. Nothing here knows the game."""
