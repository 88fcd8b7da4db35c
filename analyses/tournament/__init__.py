"""`tournament`: a whole field, its ratings, matchups, crowding and equilibrium."""

from tajsim.analyses.tournament.command import Tournament, tournament

__all__ = ["Tournament", "tournament"]
