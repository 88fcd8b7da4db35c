"""Every fact. To add one, write its kernel in one of these modules: its docstring is its entry."""

from tajsim.simcore.facts import fight, holdings, last_move, standing
from tajsim.simcore.facts.getters import getters_in

FACTS = getters_in(standing, fight, holdings)
MOVE_FACTS = getters_in(last_move)  # for house rules alone
ALL_FACTS = FACTS | MOVE_FACTS
