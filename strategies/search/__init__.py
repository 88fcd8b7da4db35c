"""`search`: Monte Carlo search over the states that agree with what it knows."""
