"""A script's rules as the data that the interpreter reads."""

from tajsim.simcore.conditions.steps import MAX_STEPS, PackedStep
from tajsim.simcore.engine.jit import Array, Record, array
from tajsim.simcore.engine.state import MAX_SCRIPT_RULES, SYMBOL_COUNT

AS_USUAL, WITHDRAW_NOW, PASS, FIGHT, STAY_IN, PLAY_SPECIAL = range(6)
FOR_CONNECTIONS, FOR_LATER, FOR_TILE, DRAFT_CARD, AT_RANDOM, CHOOSE_OPTION = range(6, 12)

# Beyond the symbols, a fight's targets may have the courtiers that would win a special card.
WINS_SPECIAL = 1 << SYMBOL_COUNT
# Beyond the groups, a draft's may have the longest colour.
LONGEST_COLOUR = 1 << 6


class Order(Record):
    """One rule."""

    rule: int  # its place in the script
    when: int  # where its condition's steps start
    most_cards: int  # and those of `up to N cards`
    action: int
    targets: int  # a set of prizes, special cards, kinds of tile, groups or options
    symbols: int  # a set, of which a drafted card must show one; empty for any card


class Program(Record):
    otherwise: Array = array(int, 4)  # the addresses of the extended strategy's decisions
    starts: Array = array(int, 5)  # of each phase's orders
    orders: Array = array(Order, MAX_SCRIPT_RULES)
    steps: Array = array(PackedStep, 2 * MAX_SCRIPT_RULES * (MAX_STEPS + 1))
