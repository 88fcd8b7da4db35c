"""`expert`: a one-move heuristic with named weights. See docs/strength.md."""
