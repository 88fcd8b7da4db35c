"""From a script's rules to the program for one edition and number of players."""

from tajsim.simcore.box import Box
from tajsim.simcore.conditions.packing import Packer
from tajsim.simcore.conditions.parsing import parse_condition
from tajsim.simcore.engine.state import COURTIER_COUNT, FIRST_SPECIAL, FIRST_WHITE, Mind
from tajsim.simcore.files import normalise
from tajsim.simcore.moves import DECISIONS
from tajsim.strategies.definition import Definition
from tajsim.strategies.scripts.actions import parse_action
from tajsim.strategies.scripts.interpreter import decide
from tajsim.strategies.scripts.program import Program


def install_rules(definition: Definition, box: Box, mind: Mind) -> Program:
    """Put the rules in front of the mind's decisions. The caller keeps the program alive."""
    given, program = definition.values(box.players), Program.new()
    values = {normalise(name): given[name] for name in definition.parameters}
    packer, names = Packer(values, box.edition), tuple(values)
    program.otherwise[:] = mind.decisions
    actions = [parse_action(rule.do, names) for rule in definition.rules]
    for place, number in enumerate(sorted(range(len(actions)), key=lambda n: actions[n].phase)):
        action, order = actions[number], program.orders[place]
        order.rule, order.action, order.symbols = number, action.action, action.symbols
        order.when = packer.add(parse_condition(definition.rules[number].when, names))
        order.most_cards = packer.add(action.most_cards)
        order.targets = (
            _extras(packer.courtier(action.special)) if action.special else action.targets
        )
        program.starts[action.phase + 1 : len(DECISIONS) + 1] += 1
        mind.decisions[action.phase] = decide.address
    steps = packer.packed()
    program.steps[: len(steps)] = steps
    mind.program = program.otherwise.ctypes.data  # its first field
    return program


def _extras(courtier: int) -> int:
    return 1 << (FIRST_SPECIAL - FIRST_WHITE + courtier) if courtier < COURTIER_COUNT else 0
