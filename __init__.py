"""Monte Carlo strategy and balance toolkit for the board game Taj Mahal."""
