"""From an edition's house rules to the program that the engine is pointed at."""

from tajsim.simcore.conditions.packing import Packer
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import Rules
from tajsim.simcore.house.interpreter import apply_rules
from tajsim.simcore.house.program import HouseProgram
from tajsim.simcore.words import EVENTS

# A copy of `Rules` holds only a program's address, so every program is kept. Each takes about 1 kB.
_PROGRAMS: dict[object, tuple[HouseProgram, Array]] = {}


def install_house_rules(edition: Edition, rules: Rules) -> None:
    key = edition.house_rules, *edition.parameters.items(), *edition.won_with.items()
    program, _ = _PROGRAMS.get(key) or _PROGRAMS.setdefault(key, _assembled(edition))
    rules.house_events = sum({1 << EVENTS.index(rule.on) for rule in edition.house_rules})
    rules.house_program = program.starts.ctypes.data  # its first field
    rules.house_interpreter = apply_rules.address


def _assembled(edition: Edition) -> tuple[HouseProgram, Array]:
    program, packer = HouseProgram.new(), Packer(edition.parameters, edition.won_with)
    events = [EVENTS.index(rule.on) for rule in edition.house_rules]
    for place, number in enumerate(sorted(range(len(events)), key=events.__getitem__)):
        parsed = edition.house_rules[number].parsed(edition.parameters)
        packed = program.rules[place]
        packed.number, packed.action, packed.thing = number, parsed.action, parsed.thing
        packed.when, packed.amount = packer.add(parsed.when), packer.add(parsed.amount)
        program.starts[events[number] + 1 :] += 1
    steps = packer.packed()
    program.steps = steps.ctypes.data
    return program, steps
