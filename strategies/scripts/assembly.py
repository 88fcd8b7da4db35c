"""From a script's rules to the program for one edition and number of players."""

from tajsim.simcore.box import Box
from tajsim.simcore.engine.state import COURTIER_COUNT, FIRST_SPECIAL, FIRST_WHITE, Mind
from tajsim.simcore.files import normalise
from tajsim.simcore.moves import DECISIONS
from tajsim.simcore.words import COURTIERS
from tajsim.strategies.definition import Definition
from tajsim.strategies.facts.kinds import SPECIAL
from tajsim.strategies.facts.listing import FACTS
from tajsim.strategies.scripts import program as op
from tajsim.strategies.scripts.actions import parse_action
from tajsim.strategies.scripts.conditions import Steps, parse_condition
from tajsim.strategies.scripts.interpreter import decide
from tajsim.strategies.scripts.program import Program

_FACT_NUMBERS = {name: number for number, name in enumerate(FACTS)}


def install_rules(definition: Definition, box: Box, mind: Mind) -> Program:
    """Put the rules in front of the mind's decisions. The caller keeps the program alive."""
    assembler, names = _Assembler(definition, box), tuple(map(normalise, definition.parameters))
    program = assembler.program
    program.otherwise[:] = mind.decisions
    actions = [parse_action(rule.do, names) for rule in definition.rules]
    for place, number in enumerate(sorted(range(len(actions)), key=lambda n: actions[n].phase)):
        action, order = actions[number], program.orders[place]
        order.rule, order.action, order.symbols = number, action.action, action.symbols
        order.when = assembler.add(parse_condition(definition.rules[number].when, names))
        order.most_cards = assembler.add(action.most_cards)
        order.targets = assembler.extras(action.special) if action.special else action.targets
        program.starts[action.phase + 1 : len(DECISIONS) + 1] += 1
        mind.decisions[action.phase] = decide.address
    mind.program = program.otherwise.ctypes.data  # its first field
    return program


class _Assembler:
    def __init__(self, definition: Definition, box: Box) -> None:
        self.box, self.program, self.used = box, Program.new(), 0
        values = definition.values(box.players)
        self.values = {normalise(name): values[name] for name in definition.parameters}

    def add(self, steps: Steps) -> int:
        """Append the steps, and return where they start."""
        rows = []
        for step in steps:
            if step.operation != op.FACT:
                rows.append((step.operation, step.skip, 0, self.values.get(step.name, step.number)))
                continue
            argument = 0
            for kind in FACTS[step.name].kinds:
                is_special = kind == SPECIAL
                argument = self.courtier(step.word) if is_special else kind.words.index(step.word)
            rows.append((op.FACT, argument, _FACT_NUMBERS[step.name], 0))
        start, self.used = self.used, self.used + len(rows) + 1
        self.program.steps[start : self.used] = [*rows, (op.END, 0, 0, 0)]
        return start

    def courtier(self, special: str) -> int:
        """Who wins this special card; past the courtiers if the edition has no such card."""
        if card := self.box.edition.specials.get(special):
            return COURTIERS.index(card.won_with)
        return COURTIERS.index(special) if special in COURTIERS else COURTIER_COUNT

    def extras(self, special: str) -> int:
        courtier = self.courtier(special)
        return 1 << (FIRST_SPECIAL - FIRST_WHITE + courtier) if courtier < COURTIER_COUNT else 0
