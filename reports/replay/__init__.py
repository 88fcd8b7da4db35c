"""Games told move by move, from their records: as text, or as a page to step through."""

from tajsim.reports.replay.page import replay_page
from tajsim.reports.replay.text import tell_game

__all__ = ["replay_page", "tell_game"]
