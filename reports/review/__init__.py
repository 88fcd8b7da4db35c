"""A player's decisions, rated and explained: `review` for a game, `advise` for a position."""
