"""Strategies in Python: finding them, the view that they get, and compiling them."""
