"""House rules: what an edition adds to the game, as data that one interpreter runs."""
