"""Where the engine hands over to an edition's house rules.

Their interpreter is called by address, as strategies are, so games without them never compile it.
"""

from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.pointers import call_decision
from tajsim.simcore.engine.state import Rules, Secrets, Table


@subroutine
def _interpret(rules: Rules, table: Table, secrets: Secrets, event: int) -> int:
    return call_decision(rules.house_interpreter, rules, table, secrets, event)


@kernel
def house_rules(rules: Rules, table: Table, secrets: Secrets, event: int) -> int:
    """Apply the rules for this event, and return how many played cards they took back."""
    if rules.house_events >> event & 1:
        return _interpret(rules, table, secrets, event)
    return 0
