"""Positions from records and typed files, and what each legal move in them is worth."""
