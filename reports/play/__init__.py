"""`play`: a game against the programs, in the browser."""
