"""`guide`: prices, the masters' habits, rules of thumb and positions to solve, for a player."""
