"""The parser of a house rule. It refuses any rule that could keep a game from ending."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import NamedTuple

from tajsim.simcore.conditions import steps as op
from tajsim.simcore.conditions.parsing import (
    MAX_LENGTH,
    PRIZE,
    Counters,
    Step,
    Steps,
    check_public,
    known_word,
    parse_condition,
    parse_number,
)
from tajsim.simcore.edition.house_rules import HouseRule
from tajsim.simcore.engine.state import ALL_PRIZES, COURTIER_PRIZES, MAX_DECK
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.facts.listing import MOVE_FACTS
from tajsim.simcore.faults import KeyFault
from tajsim.simcore.files import normalise, shown
from tajsim.simcore.house import program
from tajsim.simcore.words import COURTIERS, EVENTS, GOODS, MAX_POINTS, SYMBOLS

_POINTS, _CARDS = " points?", "( random)?( cards?)?( at random)?"
# The actions that are a verb and a number: each one's code, and the words that may follow.
_COUNTED = {
    "score": (program.SCORE, _POINTS),
    "lose": (program.LOSE, _POINTS),
    "draw": (program.DRAW, " cards?"),
    "draft": (program.DRAFT, "( more| extra)?( cards?)?"),
    "take back": (program.TAKE_BACK, " cards?"),
    "discard": (program.DISCARD, _CARDS),
}
_FORMS = (
    *(f"{verb} N" for verb in _COUNTED),
    *("gain GOOD", "gain a COURTIER token", "lose a COURTIER token", "start the next visit"),
    *("pay N to WHOM", "take N points from WHOM", "give N cards to WHOM", "take N cards from WHOM"),
    *("add N to COUNTER", "subtract N from COUNTER", "set COUNTER to N", "nothing"),
)
# Each target's code as the one who acts, its code as the other party, and its own condition.
_TARGETS = {
    "the leader": (program.EACH_PLAYER, program.FIRST_PLAYER, "points_behind <= 0"),
    "the last player": (program.EACH_PLAYER, program.FIRST_PLAYER, "score = least(score)"),
    "each player": (program.EACH_PLAYER, program.EACH_RIVAL, ""),
    "each rival": (program.EACH_RIVAL, program.EACH_RIVAL, ""),
    "the next rival": (program.NEXT_RIVAL, program.NEXT_RIVAL, ""),
    "the previous rival": (program.PREVIOUS_RIVAL, program.PREVIOUS_RIVAL, ""),
}
_BY_TARGET = (
    "((?:the|each|every) .+?) (score|lose|draw|draft|discard|gain|start|add|subtract|set)s( .*)?"
)
_STANDING = {
    "forbid": {
        "playing": program.FORBID_PLAY,
        "building": program.FORBID_BUILD,
        "drafting": program.FORBID_DRAFT,
        "withdrawing": program.FORBID_WITHDRAW,
        "winning PRIZE": program.FORBID_PRIZE,
    },
    "allow": {
        "a new colour": program.NEW_COLOUR,
        "a shared city": program.SHARED_CITY,
        "winning PRIZE": program.ALLOW_PRIZE,
        "winning a tie for PRIZE": program.ALLOW_PRIZE,
    },
}
_PRIZES = {name: 1 << number for number, name in enumerate(SYMBOLS)}
_PRIZES |= {"courtier": COURTIER_PRIZES, "prize": ALL_PRIZES}
_ABOUT_CARDS = (*map(EVENTS.index, ("play", "draft")), program.FORBID_PLAY, program.FORBID_DRAFT)
_ABOUT_PALACES = (EVENTS.index("build"), program.FORBID_BUILD)
_FOR_EVERY_SEAT = ("game_starts", "visit_opens", "visit_ends", "game_ends")
# The facts that are the same for every seat.
_OF_THE_TABLE = {"visit", "visits", "visits_left", "players", "chance", "tile_goods", "is_open"}
_OF_THE_TABLE |= {"open_prizes", "display_size", "on_display", "display_symbols", "deck_size"}
_ONE = (Step(op.NUMBER, 1),)


class Action(NamedTuple):
    verb: int
    amount: Steps = _ONE
    thing: int = 0  # the good, the courtier or the counter
    target: int = program.ONESELF
    whom: str = ""  # the target's name
    fits: Steps = _ONE  # its condition

    @property
    def effect(self) -> str:
        return program.EFFECTS[self.verb]


class ParsedRule(NamedTuple):
    occasion: int  # an event, or what is forbidden or allowed
    when: Steps
    do: tuple[Action, ...] = ()
    options: tuple[tuple[Action, ...], ...] = ()
    once: bool = False
    prizes: int = 0
    ties_only: bool = False

    @property
    def actions(self) -> list[Action]:
        return [action for part in (self.do, *self.options) for action in part]

    @property
    def steps(self) -> list[Step]:
        return [*self.when, *(step for each in self.actions for step in (*each.amount, *each.fits))]

    @property
    def names(self) -> set[str]:
        """The parameters and counters that it reads."""
        named = {step.name for step in self.steps if step.operation in (op.NUMBER, op.COUNTER)}
        return named | {step.word for step in self.steps if step.operation == op.ARGUMENT}


@lru_cache(maxsize=1024)
def parse_rule(rule: HouseRule, parameters: tuple[str, ...], counters: Counters) -> ParsedRule:
    return _RuleParser(rule, parameters, counters).parsed()


def check_amounts(rule: ParsedRule, values: Mapping[str, float]) -> None:
    """A sum over facts is kept in range as the game goes. A plain number can be refused now."""
    for action in rule.actions:
        match action.amount:
            case (Step(op.NUMBER) as step,):
                sign = 1
            case (Step(op.NUMBER, 0, ""), Step(op.NUMBER) as step, Step(op.SUBTRACT)):
                sign = -1
            case _:
                continue
        amount = sign * values.get(step.name, step.number)
        is_signed = action.verb == program.SCORE or action.effect == "value"
        most = MAX_POINTS if action.effect in ("points", "value") else MAX_DECK
        least = -most if is_signed else 0
        if amount % 1 or not least <= amount <= most:
            cause = f"must be a whole number from {least} to {most}, not {amount:g}"
            raise KeyFault(["do" if action in rule.do else "choose"], f"{step.name or 'N'} {cause}")


def idle_ending(rules: tuple[ParsedRule, ...]) -> tuple[int, str] | None:
    """A rule for the game's end that could change no score, and why."""
    last = [(n, rule) for n, rule in enumerate(rules) if rule.occasion == EVENTS.index("game_ends")]
    for number, rule in last:
        if any(action.verb == program.START_NEXT for action in rule.do):
            return number, "on game_ends there is no next visit to start"
    if last and last[-1][1].do and last[-1][1].do[-1].effect not in ("points", "good"):
        return last[-1][0], (
            "on game_ends the hands are already scored, so this would change nothing; "
            'for the end of the last visit write on = "visit_ends" and when = "visits_left = 0"'
        )
    return None


@contextmanager
def _at(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise KeyFault([key], str(error)) from None


def _plain(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it is longer than the limit of {MAX_LENGTH:,} characters")
    return normalise(text).rstrip(".")


def _standing(key: str, text: str) -> ParsedRule:
    forms, words = _STANDING[key], _plain(text)
    if found := re.fullmatch(r"winning( (?:a tie|ties)(?: for)?)?(?: (.*))?", words):
        prizes = 0
        for typed in re.split(r" ?, ?(?:or )?| or ", found[2] or "prize"):
            word = re.sub("^(the|an?|any) ", "", typed)
            if (name := known_word(word, tuple(_PRIZES))) is None:
                raise InputError(unknown("prize", word[:80], _PRIZES))
            prizes |= _PRIZES[name]
        return ParsedRule(forms["winning PRIZE"], _ONE, prizes=prizes, ties_only=bool(found[1]))
    if words not in forms:
        raise InputError(unknown(f"thing to {key}", text[:80], forms))
    return ParsedRule(forms[words], _ONE)


class _RuleParser:
    def __init__(self, rule: HouseRule, parameters: tuple[str, ...], counters: Counters) -> None:
        self.rule, self.parameters, self.counters = rule, parameters, counters
        self.by_name = dict(counters)
        self.occasion = EVENTS.index(rule.on) if rule.on else 0

    def parsed(self) -> ParsedRule:
        rule = self.rule
        if rule.on is None:
            key = "forbid" if rule.forbid else "allow"
            with _at(key):
                parsed = _standing(key, rule.forbid or rule.allow or "")
            self.occasion = parsed.occasion
            with _at("when"):
                when = self.condition(rule.when)
                if Step(op.FACT, name="chance") in when:
                    raise InputError("what is legal cannot rest on chance; roll it into a counter")
                self.check_knowable(when)
            return parsed._replace(when=when)
        with _at("when"):
            when = self.condition(rule.when)
        with _at("do"):
            do = self.actions(rule.do) if rule.do else ()
        with _at("choose"):
            options = tuple(map(self.actions, rule.choose or ()))
            if options and rule.on == "game_ends":
                raise InputError("on game_ends nothing is left to weigh; write `score max(A, B)`")
            for action in (action for option in options for action in option):
                self.check_knowable((*action.amount, *action.fits))
        once = rule.on in _FOR_EVERY_SEAT and not options and not self.is_about_me(when)
        return ParsedRule(self.occasion, when, do, options, once and all(map(self.is_for_all, do)))

    def condition(self, text: str) -> Steps:
        return self.checked(parse_condition(text, self.parameters, self.counters))

    def number(self, text: str, unit: str = "") -> Steps:
        # The unit may be the end of a fact, as in `score hand points`.
        with suppress(InputError):
            return self.checked(parse_number(text, self.parameters, self.counters))
        number = re.sub(f"{unit}$", "", text)
        if number in ("a", "an", "one"):
            return _ONE
        return self.checked(parse_number(number, self.parameters, self.counters))

    def checked(self, steps: Steps) -> Steps:
        for step in steps:
            if step.operation == op.FACT and step.name in MOVE_FACTS:
                of_cards = step.name.startswith("card_")
                if self.occasion not in (_ABOUT_CARDS if of_cards else _ABOUT_PALACES):
                    move = "playing or drafting" if of_cards else "building"
                    raise InputError(f"{step.name} is known only in a rule about {move}")
            is_prize = step.operation == op.ARGUMENT and step.word == PRIZE
            if is_prize and self.occasion < program.ALLOW_PRIZE:
                raise InputError(f"`{PRIZE}` is known only in a rule about winning one")
        return steps

    def check_knowable(self, steps: Steps) -> None:
        for name in ParsedRule(0, steps).names & self.by_name.keys():
            if self.by_name[name].secret and self.by_name[name].of == "table":
                raise InputError(f"nobody knows {name}, so no move or choice can rest on it")

    def is_about_me(self, steps: Steps) -> bool:
        """Whether their value may differ from one seat to the next."""
        in_a_round = False
        for step in steps:
            in_a_round ^= step.operation in (op.EACH_SEAT, op.NEXT_SEAT)
            counter = self.by_name.get(step.word if step.operation == op.ARGUMENT else step.name)
            is_own = step.operation == op.FACT and step.name not in _OF_THE_TABLE
            is_own |= counter is not None and counter.of == "seat"
            if step.operation == op.MY_SEAT or (is_own and not in_a_round):
                return True
        return False

    def is_for_all(self, action: Action) -> bool:
        """Whether it is the same action, whichever seat it is done for."""
        if action.target == program.EACH_PLAYER:
            return Step(op.MY_SEAT) not in (*action.amount, *action.fits)
        is_counted = action.effect == "value" and action.target == program.ONESELF
        of_table = is_counted and self.counters[action.thing][1].of == "table"
        return of_table and not self.is_about_me(action.amount)

    def actions(self, text: str) -> tuple[Action, ...]:
        parts = [part.strip() for part in _plain(text).split(";")]
        actions = tuple(
            self.action(part) for part in parts if part not in ("nothing", "do nothing")
        )
        on = self.rule.on
        for verb in (action.verb for action in actions):
            if verb == program.TAKE_BACK and on != "withdraw":
                why = (
                    "a card could be played for ever" if on == "play" else "no card is on the table"
                )
                raise InputError(f'`take back` needs on = "withdraw"; on {on}, {why}')
            if verb == program.DRAFT and on in ("draft", "game_ends"):
                why = "each card would bring another" if on == "draft" else "there is no display"
                raise InputError(f"a rule cannot `draft` on {on}: {why}")
        return actions

    def action(self, words: str) -> Action:
        if found := re.fullmatch(_BY_TARGET, words):
            action = self.own_action(found[2] + (found[3] or ""))
            check_public(action.amount, self.by_name)
            return self.aimed(action, found[1])
        found = re.fullmatch("(pay|give) (.+?) (to) (.+)", words)
        if found := found or re.fullmatch("(take|steal) (?!back )(.+?) (from) (.+)", words):
            verb, amount, way, whom = found.groups()
            of_cards = re.search(r"\bcards?( at random)?$", amount)
            if not (of_cards or verb == "pay" or re.search(r"\bpoints?$", amount)):
                raise InputError(f"{shown(words)}: say whether it is `points` or `cards`")
            if of_cards:
                code = program.GIVE_CARDS if way == "to" else program.TAKE_CARDS
            else:
                code = program.PAY if way == "to" else program.TAKE_POINTS
            return self.aimed(
                Action(code, self.number(amount, _CARDS if of_cards else _POINTS)), whom
            )
        return self.own_action(words)

    def aimed(self, action: Action, words: str) -> Action:
        whom, _, condition = re.sub("^every ", "each ", words).partition(" with ")
        if whom not in _TARGETS:
            raise InputError(unknown("target", whom[:80], _TARGETS))
        acting, other, own = _TARGETS[whom]
        if own and condition:
            raise InputError(f"`with` cannot follow `{whom}`; write `each rival with ...`")
        fits = self.condition(condition) if condition else parse_condition(own, ())
        check_public(fits, self.by_name)
        target = other if action.verb >= program.PAY else acting
        return action._replace(target=target, whom=whom, fits=fits)

    def own_action(self, words: str) -> Action:
        if re.fullmatch("start (the )?next visit", words):
            return Action(program.START_NEXT)
        if found := re.fullmatch(r"lose (?:(?:an?|one|1) )?([^\W\d]+) token", words):
            return _gain(found[1], True)._replace(verb=program.LOSE_TOKEN)
        if found := re.fullmatch(r"gain (?:(?:an?|one|1) )?([^\W\d]+)( token)?", words):
            return _gain(found[1], bool(found[2]))
        if words.startswith("gain "):
            raise InputError(
                f"{shown(words)}: a rule gains one good or one token, as in `gain tea` or "
                "`gain a monk token`; for points write `score N`, and for cards `draw N`"
            )
        if found := re.fullmatch("add (.+) to (.+)", words):
            return self.counted(program.ADD, found[2], found[1])
        if found := re.fullmatch("subtract (.+) from (.+)", words):
            return self.counted(program.SUBTRACT, found[2], found[1])
        if found := re.fullmatch("set (.+?) to (.+)", words):
            return self.counted(program.SET, found[1], found[2])
        for verb, (code, unit) in _COUNTED.items():
            if words == verb:
                raise InputError(f"`{verb}` needs a number, as in `{verb} 1`")
            if found := re.fullmatch(rf"{verb}\b ?\+?(.*)", words):
                return Action(code, self.number(found[1], unit))
        raise InputError(unknown("action", words[:80], _FORMS))

    def counted(self, verb: int, words: str, amount: str) -> Action:
        name = re.sub("^(the|my) ", "", words).replace(" ", "_")
        if name not in self.by_name:
            raise InputError(f"{unknown('counter', name[:80], self.by_name)} (see [counters])")
        counter, number = self.by_name[name], list(self.by_name).index(name)
        if counter.secret:
            raise InputError(f"{name} is secret, so it stays as it was dealt")
        if not counter.names:
            return Action(verb, self.number(amount), number)
        word = amount.replace(" ", "_")
        if verb != program.SET or word not in counter.names:
            raise InputError(f"{name} can only be set to one of {', '.join(counter.names)}")
        return Action(verb, (Step(op.NUMBER, counter.number_of(word), word=word),), number)


def _gain(word: str, is_token: bool) -> Action:
    if courtier := known_word(word, COURTIERS):
        return Action(program.GAIN_TOKEN, thing=COURTIERS.index(courtier))
    if is_token:
        raise InputError(unknown("courtier", word[:80], COURTIERS))
    if good := known_word(word, GOODS):
        return Action(program.GAIN_GOOD, thing=GOODS.index(good))
    raise InputError(unknown("good", word[:80], GOODS))
