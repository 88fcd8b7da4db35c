"""A house rule as a sentence of a rule book. Every page and table shows it in these words."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from tajsim.simcore.conditions import steps as op
from tajsim.simcore.conditions.parsing import PRIZE, Step, Steps
from tajsim.simcore.edition.house_rules import Counter
from tajsim.simcore.engine.state import ALL_PRIZES
from tajsim.simcore.house import program
from tajsim.simcore.house.reading import Action, ParsedRule
from tajsim.simcore.words import COURTIERS, GOODS, SYMBOLS

# By occasion. A standing rule's opening ends with the words that bring in its condition.
_OPENINGS = (
    *("As the game starts", "As each visit opens", "After you play", "After you build a palace"),
    *("When you withdraw", "After you draft a card", "After each visit", "At the end of the game"),
    "You may not make a play| if, with it made,",
    "You may not build a palace| if, with it built,",
    "You may not draft a card| if, with it taken,",
    "You may not withdraw while you can play| if",
    "You may play a new colour| if",
    "You may build on a city that is taken| if",
    "You win {} on withdrawing| if",
    "You cannot win {}| if",
)
# A fact that is not here is "your" and its name. [a/b] is a statement and its denial.
_FACTS = {
    "visit": "the visit's number",
    "visits": "the number of visits",
    "visits_left": "the number of visits to come",
    "players": "the number of players",
    "turn_order": "your place in the order of turns",
    "withdrawal_order": "your place in the order of withdrawing",
    "chance": "a random number from 0 to 1",
    "points_behind": "the best rival's lead over you",
    "leader_is_in": "[a/no] leading rival is still in",
    "goods": "your holding of {}",
    "tile_goods": "the amount of {} on the province tile",
    "tile_points": "the province tile's worth to you",
    "next_tile_points": "the next province tile's worth to you",
    "rival_tile_points": "the province tile's greatest worth to a rival",
    "tokens": "your number of {} tokens",
    "wins_special": "one more {} token [would/would not] buy you a card",
    "palaces": "your number of palaces",
    "palaces_here": "your number of cities in this province",
    "provinces_built": "the number of provinces that you have built in",
    "largest_network": "the number of provinces in your largest network",
    "building": "you [are/are not] placing the palace for the {}",
    "cards_played": "the number of cards you have played",
    "played": "the number of {} cards you have played",
    "colours_played": "the number of colours you have played",
    "rivals_in_colour": "the number of rivals in your colour",
    "rivals_in": "the number of rivals still in",
    "rivals_to_come": "the number of rivals yet to have a turn",
    "alone": "[every/not every] rival has withdrawn",
    "open_prizes": "the number of prizes still open",
    "is_open": "[nobody/somebody] has won the {}",
    "shown": "your count for the {}",
    "rival_shown": "the best rival's count for the {}",
    "bid": "your bid for the {}",
    "rival_bid": "the best rival bid for the {}",
    "lead": "your lead for the {}",
    "leading": "you [lead/do not lead] for the {}",
    "prizes_led": "the number of prizes you lead for",
    "won": "you [won/did not win] the {}",
    "prizes_won": "the number of prizes you won",
    "can_take": "one play [would/would not] put you ahead for the {}",
    "is_free": "the {} [is/is not] free",
    "free_prizes": "the number of free prizes",
    "prize_is_free": "[a/no] prize is free",
    "reach": "your reach for the {}",
    "rival_reach": "the best rival's known reach for the {}",
    "rival_hand": "the largest hand of a rival still in",
    "cards": "the number of {} cards you hold",
    "longest_colour": "the length of your longest colour",
    "cards_in_colour": "the number of cards you hold in your colour",
    "in_hand": "the number of {} symbols you hold",
    "holds_special": "you [hold/do not hold] the {} card",
    "display_size": "the number of cards on display",
    "on_display": "the number of {} cards on display",
    "display_symbols": "the number of {} symbols on display",
    "deck_size": "the number of cards in the deck",
    "card_is": "[a/no] card of that move is {}",
    "card_shows": "the number of {} symbols in that move",
    "built_for": "the palace [is/is not] for the {}",
    "on_fortress": "the palace [is/is not] on a fortress",
    "own_neighbours": "the number of your palaces next to it",
    "rival_neighbours": "the number of rivals' palaces next to it",
}
_COMPARISONS = {op.LESS: "less than ", op.AT_MOST: "at most ", op.MORE: "more than "}
_COMPARISONS |= {op.AT_LEAST: "at least ", op.EQUAL: ""}
_SIGNS = {op.ADD: "+", op.SUBTRACT: "−", op.MULTIPLY: "×", op.DIVIDE: "÷"}
_ROUNDS = {"most": "highest", "least": "lowest", "total": "total"}
# Each verb, what it counts, and the words after that.
_VERBS = {
    program.SCORE: ("score", "point", ""),
    program.LOSE: ("lose", "point", ""),
    program.DRAW: ("draw", "card", ""),
    program.DRAFT: ("draft", "extra card", ""),
    program.TAKE_BACK: ("take back", "card", ""),
    program.DISCARD: ("discard", "card", " at random"),
    program.PAY: ("pay", "point", " to"),
    program.TAKE_POINTS: ("take", "point", " from"),
    program.GIVE_CARDS: ("give", "card", " at random to"),
    program.TAKE_CARDS: ("take", "card", " at random from"),
}
# How tightly a phrase holds together. Those below _SUM are statements, and the rest numbers.
_EITHER, _BOTH, _STATEMENT, _SUM, _PRODUCT, _WHOLE = range(6)


class _Phrase(NamedTuple):
    text: str
    binding: int = _WHOLE

    def said(self, is_so: bool = True) -> str:
        return re.sub(r"\[(.*?)/(.*?)\]", r"\1" if is_so else r"\2", self.text)

    def statement(self, within: int = _EITHER) -> str:
        if self.binding >= _SUM:
            return f"{self.text} is not 0"
        return f"({self.said()})" if self.binding < within else self.said()

    def number(self, within: int = _SUM) -> str:
        if self.binding < _SUM:
            return f"(1 if {self.said()})"
        return f"({self.text})" if self.binding < within else self.text


def _theirs(text: str) -> str:
    """Said of another seat. What is said of the rule's own seat is in capitals until the end."""
    return re.sub(r"\byou\b", "they", re.sub(r"\byour\b", "their", text)).replace(
        "to they", "to them"
    )


def _joined(parts: list[str], last: str) -> str:
    return f" {last} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


class Wording:
    """Each parameter is given as its value."""

    def __init__(self, parameters: Mapping[str, float], counters: Mapping[str, Counter]) -> None:
        self.parameters, self.counters = parameters, counters

    def sentence(self, rule: ParsedRule) -> str:
        opening, _, bridge = _OPENINGS[rule.occasion].partition("|")
        when = "" if rule.when == (Step(op.NUMBER, 1),) else self._phrase(rule.when).statement()
        if bridge:
            names = [name for number, name in enumerate(SYMBOLS) if rule.prizes >> number & 1]
            prizes = "any prize" if rule.prizes == ALL_PRIZES else f"the {_joined(names, 'or')}"
            text = opening.format(f"a tie for {prizes}" if rule.ties_only else prizes)
            return self._finished(f"{text}{bridge} {when}." if when else f"{text}.")
        deeds = [self.deeds(rule.do)] if rule.do or not rule.options else []
        if rule.options:
            deeds.append(f"choose one: {'; or '.join(map(self.deeds, rule.options))}")
        condition = f"if {when}, " if when else ""
        return self._finished(f"{opening}, {condition}{', then '.join(deeds)}.")

    def deeds(self, actions: tuple[Action, ...]) -> str:
        return self._finished(_joined(list(map(self._deed, actions)), "and") or "do nothing")

    def setting_up(self, name: str) -> str:
        """How a counter starts."""
        counter, noun = self.counters[name], name.replace("_", " ")
        values = _joined(
            [str(each).replace("_", " ") for each in dict.fromkeys(counter.deal)], "or"
        )
        if not counter.deal:
            owner = "The" if counter.of == "table" else "Each player's"
            return f"{owner} {noun} starts at {counter.start}."
        how = "in secret" if counter.secret else "face up"
        if counter.of == "table":
            return f"The {noun} is drawn {how}: {values}."
        return f"Each player's {noun} is dealt {how}: {values}."

    def _finished(self, text: str) -> str:
        return re.sub(r"\bYOUR?\b", lambda word: word[0].lower(), text)

    def _counter(self, name: str) -> str:
        return f"{'the' if self.counters[name].of == 'table' else 'your'} {name.replace('_', ' ')}"

    def _deed(self, action: Action) -> str:
        amount = self._phrase(action.amount).number()
        verb, thing = action.verb, action.thing
        if verb in _VERBS:
            word, unit, rest = _VERBS[verb]
            if verb == program.SCORE and re.fullmatch(r"−[\d.]+", amount):
                word, amount = "lose", amount[1:]
            if re.fullmatch(r"[\d.]+", amount):
                text = f"{word} {amount} {unit}{'' if amount == '1' else 's'}{rest}"
            else:
                text = f"{word} {unit}s equal to {amount}{f',{rest}' if rest else ''}"
        elif action.effect == "value":
            counter = self._counter(list(self.counters)[thing])
            forms = {program.ADD: "add {0} to {1}", program.SUBTRACT: "subtract {0} from {1}"}
            text = forms.get(verb, "set {1} to {0}").format(amount, counter)
        else:
            text = {
                program.GAIN_GOOD: f"gain one {GOODS[thing]}",
                program.GAIN_TOKEN: f"gain a {COURTIERS[thing]} token",
                program.LOSE_TOKEN: f"lose a {COURTIERS[thing]} token",
                program.START_NEXT: "start the next visit",
            }[verb]
        if not action.whom:
            return text
        whom = action.whom
        if whom not in ("the leader", "the last player") and action.fits != (Step(op.NUMBER, 1),):
            whom += f" for whom {_theirs(self._phrase(action.fits).statement())}"
            whom = re.sub(r"for whom their (?=\w)", "whose ", whom)
        if verb >= program.PAY:
            return f"{text} {whom}"
        return f"{whom} {_theirs(text).replace(' ', 's ', 1)}"

    def _phrase(self, steps: Steps) -> _Phrase:
        stack: list[_Phrase] = []
        joiners: list[int] = []
        variable = ""
        for step in steps:
            match step.operation:
                case op.NUMBER:
                    value = f"{self.parameters.get(step.name, step.number):.10g}".replace("-", "−")
                    stack.append(_Phrase(step.word.replace("_", " ") or value))
                case op.COUNTER:
                    stack.append(_Phrase(self._counter(step.name)))
                case op.ARGUMENT:
                    variable = PRIZE if step.word == PRIZE else self._counter(step.word)
                case op.FACT:
                    text = _FACTS.get(step.name, f"your {step.name.replace('_', ' ')}")
                    text = re.sub(r"the (your|the)\b", r"\1", text.format(step.word or variable))
                    stack.append(_Phrase(text, _STATEMENT if "[" in text else _WHOLE))
                case op.AND | op.OR:
                    joiners.append(step.operation)
                case op.TRUTH:
                    word, binding = ("and", _BOTH) if joiners.pop() == op.AND else ("or", _EITHER)
                    right, left = (stack.pop().statement(binding) for _ in range(2))
                    stack.append(_Phrase(f"{left} {word} {right}", binding))
                case op.EACH_SEAT | op.MY_SEAT:
                    pass
                case op.NOT | op.ABS | op.NEXT_SEAT | op.THEIR_SEAT:
                    stack.append(_changed(step, stack.pop()))
                case operation:
                    second = stack.pop()
                    stack.append(_combined(operation, stack.pop(), second))
        return stack[0]


def _changed(step: Step, phrase: _Phrase) -> _Phrase:
    if step.operation == op.THEIR_SEAT:
        return phrase._replace(text=re.sub(r"\byour?\b", lambda word: word[0].upper(), phrase.text))
    if step.operation == op.NEXT_SEAT:
        if phrase.binding < _SUM and step.word == "total":
            return _Phrase(
                f"the number of players for whom {_theirs(phrase.statement(_STATEMENT))}"
            )
        each = _theirs(phrase.number(_WHOLE))
        return _Phrase(f"the {_ROUNDS[step.word]}, over all players, of {each}")
    if step.operation == op.ABS:
        return _Phrase(f"the size of {phrase.number(_WHOLE)}")
    if phrase.binding >= _SUM:
        return _Phrase(f"{phrase.text} is 0", _STATEMENT)
    if "[" in phrase.text and phrase.binding == _STATEMENT:
        return _Phrase(phrase.said(False), _STATEMENT)
    return _Phrase(f"it is not so that ({phrase.said()})", _STATEMENT)


def _combined(operation: int, left: _Phrase, right: _Phrase) -> _Phrase:
    if operation in (op.MIN, op.MAX):
        opening = f"(the {'least' if operation == op.MIN else 'greatest'} of: "
        is_listed = left.binding == _WHOLE and left.text.startswith(opening)
        earlier = left.text[:-1] if is_listed else opening + left.number()
        return _Phrase(f"{earlier}, {right.number()})")
    if operation == op.SUBTRACT and left.text == "0":
        return _Phrase(f"−{right.number(_WHOLE)}")
    if operation in _SIGNS:
        binding = _SUM if operation <= op.SUBTRACT else _PRODUCT
        text = f"{left.number(binding)} {_SIGNS[operation]} {right.number(binding + 1)}"
        return _Phrase(text, binding)
    other = right.number()
    for extreme in ("highest", "lowest"):
        if other == f"the {extreme}, over all players, of {_theirs(left.number(_WHOLE))}":
            other = f"the {extreme} of all (ties count)"
    verb = "[is not/is] " if operation == op.UNEQUAL else f"[is/is not] {_COMPARISONS[operation]}"
    return _Phrase(f"{left.number()} {verb}{other}", _STATEMENT)
