"""The named facts about a game, which scripts, plug-ins and house rules share."""
