"""Where the engine hands over to an edition's house rules.

Their interpreter is called by address, as strategies are, so games without them never compile it.
"""

from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.pointers import call_decision, copy_record, on_stack
from tajsim.simcore.engine.state import Cards, Rules, Secrets, Table
from tajsim.simcore.words import EVENTS

# Beside the events, the interpreter is asked to say what is legal in a decision that is about to
# be made, to carry out the option that was chosen, and to say whether a play is forbidden. An
# opening is a seat's first turn in a visit, which few rules bear on.
BEFORE_OPENING, BEFORE_TURN, BEFORE_BUILD, BEFORE_DRAFT = range(len(EVENTS), len(EVENTS) + 4)
BEFORE_CHOICE, CHOSEN, ABOUT_PLAY = range(len(EVENTS) + 4, len(EVENTS) + 7)
MOVE_SHIFT = 8
_new_secrets = on_stack(Secrets)


@kernel
def house_rules(rules: Rules, table: Table, secrets: Secrets, request: int, move: int) -> None:
    if rules.house_requests >> request & 1:
        call_decision(rules.house_interpreter, rules, table, secrets, request | move << MOVE_SHIFT)


@subroutine
def house_rules_forbid(rules: Rules, table: Table, hand: Cards, play: int) -> bool:
    """Strategies ask this too, so it needs no secret but the hand."""
    known, request = _new_secrets(), ABOUT_PLAY | play << MOVE_SHIFT
    copy_record(hand, known.hands[table.seat])
    if call_decision(rules.house_interpreter, rules, table, known, request):
        return True
    table.allowed_play = play
    return False
