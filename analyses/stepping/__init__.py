"""One game, a move at a time: the public `Game` and the environments over it."""
