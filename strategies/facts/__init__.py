"""The named facts about a game, which scripts and plug-ins share."""
