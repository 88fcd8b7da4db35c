"""From an edition's house rules to the program that the engine is pointed at."""

from tajsim.simcore.conditions.packing import Packer
from tajsim.simcore.conditions.parsing import Steps
from tajsim.simcore.conditions.steps import AND, COUNTER, EQUAL
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine import house
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import Rules
from tajsim.simcore.house import program as op
from tajsim.simcore.house.interpreter import interpret
from tajsim.simcore.house.program import HouseProgram

# What the engine must ask for a rule's sake, unless that is simply its event.
_REQUESTS = {
    op.FORBID_PLAY: (house.ABOUT_PLAY,),
    op.FORBID_BUILD: (house.BEFORE_BUILD,),
    op.FORBID_DRAFT: (house.BEFORE_DRAFT,),
    op.FORBID_WITHDRAW: (house.BEFORE_OPENING, house.BEFORE_TURN),
    op.NEW_COLOUR: (house.BEFORE_TURN,),
    op.SHARED_CITY: (house.BEFORE_BUILD,),
    op.ALLOW_PRIZE: (house.BEFORE_TURN,),
    op.FORBID_PRIZE: (house.BEFORE_TURN,),
}
# A copy of `Rules` holds only a program's address, so every program is kept. Each takes about 5 kB.
_PROGRAMS: dict[object, tuple[HouseProgram, Array]] = {}


def install_house_rules(edition: Edition, rules: Rules) -> None:
    named = edition.parameters, edition.counters, edition.won_with
    key = edition.house_rules, *(tuple(each.items()) for each in named)
    program, _ = _PROGRAMS.get(key) or _PROGRAMS.setdefault(key, _assembled(edition))
    occasions = {rule.occasion for rule in edition.parsed_rules}
    requests = {house.BEFORE_CHOICE, house.CHOSEN}
    for rule in edition.parsed_rules:
        requests.update(_REQUESTS.get(rule.occasion, [rule.occasion]))
        if (rule.occasion == op.ALLOW_PRIZE and not rule.ties_only) or rules.pass_bans:
            requests.add(house.BEFORE_OPENING)
    rules.house_requests = sum(1 << request for request in requests)
    rules.restricts_turns = bool(occasions & {op.FORBID_PLAY, op.FORBID_WITHDRAW, op.NEW_COLOUR})
    if rules.restricts_turns:
        rules.may_pass[:] = 0
    rules.house_program = program.starts.ctypes.data  # its first field
    rules.house_interpreter, rules.in_stages = interpret.address, True
    rules.counter_count = len(edition.counters)
    for counter, packed in zip(edition.counters.values(), rules.counters, strict=False):
        packed.of_table, packed.secret = counter.of == "table", counter.secret
        packed.start, packed.deal_count = counter.start, len(counter.deal)
        packed.deal[: len(counter.deal)] = list(map(counter.number_of, counter.deal))


def _assembled(edition: Edition) -> tuple[HouseProgram, Array]:
    """The actions are numbered in the order of the file, as the log gives them."""
    program, packer = HouseProgram.new(), Packer(edition.parameters, edition)
    parsed, count = edition.parsed_rules, 0
    order = sorted(range(len(parsed)), key=lambda number: parsed[number].occasion)
    for number, rule in enumerate(parsed):
        program.places[number] = order.index(number)
        program.starts[rule.occasion + 1 :] += 1
        packed = program.rules[order.index(number)]
        packed.number, packed.when, packed.once = number, packer.add(rule.when), rule.once
        packed.role, packed.role_value = _role_needed(edition, rule.when)
        packed.prizes, packed.ties_only = rule.prizes, rule.ties_only
        packed.option_count, packed.starts[0] = len(rule.options), count
        for part, actions in enumerate((rule.do, *rule.options), 1):
            for action in actions:
                record, count = program.actions[count], count + 1
                record.verb, record.thing, record.target = action.verb, action.thing, action.target
                record.amount, record.fits = packer.add(action.amount), packer.add(action.fits)
            packed.starts[part] = count
    steps = packer.packed()
    program.steps = steps.ctypes.data
    return program, steps


def _role_needed(edition: Edition, when: Steps) -> tuple[int, int]:
    """The counter and value with which a condition such as `role = scout and ...` begins."""
    counter = edition.counters.get(when[0].name) if when[0].operation == COUNTER else None
    if not (counter and counter.names) or counter.secret or counter.of == "table":
        return 0, 0
    at = 3
    while at < len(when) and when[at].operation == AND:
        at += when[at].skip + 2
    is_needed = when[2].operation == EQUAL and at == len(when)
    return list(edition.counters).index(when[0].name), int(when[1].number) if is_needed else 0
