"""What a rule of thumb may look at and may do, in a script's words and in a person's."""

from collections.abc import Iterable
from typing import NamedTuple

from tajsim.simcore.edition import Edition
from tajsim.simcore.strategy import Strategy
from tajsim.simcore.words import COURTIERS, SYMBOLS
from tajsim.strategies.definition import Definition, Rule


class Fact(NamedTuple):
    """Something that a person can see or count. `{n}` stands for an amount, as in "at most 3"."""

    script: str
    words: str
    opposite: str = ""  # of a count, its words below 0; of a truth, those for false
    some: str = ""  # plainer words for "at least 1"
    none: str = ""  # and for "at most 0"

    @property
    def is_truth(self) -> bool:
        return "{n}" not in self.words


class Action(NamedTuple):
    script: str
    words: str


class Clause(NamedTuple):
    fact: Fact
    is_floor: bool  # the fact must be at least `limit`; otherwise at most
    limit: int

    @property
    def script(self) -> str:
        if self.fact.is_truth:
            return self.fact.script if self.is_floor else f"not {self.fact.script}"
        return f"{self.fact.script} {'>=' if self.is_floor else '<='} {self.limit}"

    @property
    def words(self) -> str:
        fact, is_floor, limit = self
        if fact.is_truth:
            return fact.words if is_floor else fact.opposite
        if fact == VISIT:
            others = " or later" if is_floor else " or earlier" if limit > 1 else ""
            return fact.words.format(n=f"{limit}{others}")
        if limit == is_floor and (plain := fact.some if is_floor else fact.none):
            return plain
        words = fact.words
        if fact.opposite and limit < is_floor:
            words, is_floor, limit = fact.opposite, not is_floor, -limit
        amount = f"at {'least' if is_floor else 'most'} {limit}" if limit or is_floor else "no"
        return words.format(n=amount, s="" if limit == 1 else "s")


class Tip(NamedTuple):
    """A rule of thumb."""

    phase: int
    action: Action
    clauses: tuple[Clause, ...]

    @property
    def sentence(self) -> str:
        if not self.clauses:
            return f"{self.action.words[0].upper()}{self.action.words[1:]}."
        return f"If {' and '.join(each.words for each in self.clauses)}, {self.action.words}."

    @property
    def rule(self) -> Rule:
        when = " and ".join(each.script for each in self.clauses)
        return Rule(when=when, do=self.action.script, why=self.sentence)


Tips = tuple[Tip, ...]  # the first that applies decides


def following(tips: Iterable[Tip]) -> Strategy:
    """`greedy`, with these tips in front of it."""
    return Definition(base="greedy@1", rules=tuple(tip.rule for tip in tips)).strategy("follower")


def _total(fact: str, symbols: Iterable[str]) -> str:
    return " + ".join(f"{fact}({symbol})" for symbol in symbols)


VISIT = Fact("visit", "it is visit {n}")
WITHIN_REACH = Fact(_total("can_take", SYMBOLS), "you have {n} prize{s} within one play's reach")
_HAND = Fact("hand_size", "you hold {n} card{s}")
_WHITES = Fact("cards(white)", "you hold {n} white card{s}")
_JOINS = Fact(
    "best_connections",
    "a free city here could join you to {n} other province{s}",
    some="a free city here would join up with your palaces",
    none="no free city here joins up with your palaces",
)
_BONUS = Fact(
    "best_bonus",
    "the best bonus tile here would score you {n} point{s}",
    some="a bonus tile here would score",
    none="no bonus tile here would score",
)

# By phase: a turn, a palace, a draft.
FACTS = (
    (
        VISIT,
        _HAND,
        _WHITES,
        Fact("cards_in_colour", "you hold {n} card{s} of your colour"),
        Fact("cards(special)", "you hold {n} special card{s}"),
        Fact(
            "cards_played",
            "you have {n} card{s} on the table",
            some="you have played",
            none="you have not played",
        ),
        Fact(
            "rivals_in",
            "you have {n} rival{s} still in",
            some="a rival is still in",
            none="you are alone",
        ),
        Fact(
            "rivals_to_come",
            "you have {n} rival{s} yet to take a turn",
            none="every rival has had a turn",
        ),
        Fact("rival_hand", "the largest hand against you has {n} card{s}"),
        Fact(
            "hand_size - rival_hand",
            "you hold {n} more card{s} than the largest hand against you",
            "you hold {n} fewer card{s} than the largest hand against you",
        ),
        Fact("open_prizes", "the visit has {n} prize{s} left"),
        Fact(
            "prizes_led",
            "you lead for {n} prize{s}",
            some="you lead for a prize",
            none="you lead for nothing",
        ),
        Fact(
            _total("leading", SYMBOLS[:-1]),
            "you lead for {n} palace{s}",
            some="you lead for a palace",
        ),
        WITHIN_REACH,
        Fact(_total("can_take", SYMBOLS[:-1]), "you have {n} palace{s} within one play's reach"),
        Fact("tile_points", "the province tile would score you {n} point{s}"),
        _JOINS,
        _BONUS,
        Fact("leading(elephant)", "you lead for the elephant", "you do not lead for the elephant"),
        Fact(
            "can_take(elephant)",
            "one play would gain you the lead for the elephant",
            "no one play would gain you the lead for the elephant",
        ),
        Fact("rival_shown(elephant)", "the best bid against you shows {n} elephant{s}"),
        Fact(
            "lead(elephant)",
            "you show {n} more elephant{s} than your best rival",
            "you show {n} fewer elephant{s} than your best rival",
        ),
        Fact("reach(elephant)", "playing out your colour would show {n} elephant{s}"),
    ),
    (
        VISIT,
        _JOINS,
        _BONUS,
        Fact(
            "best_connections + best_bonus",
            "the best roads and the best bonus tile here offer you {n} point{s}",
            none="no free city here scores for roads or a bonus tile",
        ),
        Fact("building(mogul)", "you are placing the crown", "you are placing a courtier's palace"),
    ),
    (
        VISIT,
        _HAND,
        _WHITES,
        Fact("longest_colour", "your longest colour has {n} card{s}"),
        Fact("in_hand(elephant)", "your hand shows {n} elephant{s}"),
        Fact("on_display(white)", "the display has {n} white card{s}"),
    ),
)


def actions_in(edition: Edition) -> tuple[list[Action], ...]:
    """By phase. The first of each is what `greedy` does."""
    prizes = [*(f"the {symbol}" for symbol in SYMBOLS), "a courtier", "a palace", "any prize"]
    aims = {prize: prize for prize in prizes}
    if edition.specials:
        aims["a special card"] = "a token that brings you a special card"
    turns = [
        Action("play as usual", ""),
        Action("withdraw", "withdraw"),
        Action("pass", "pass rather than start a bid"),
        Action("stay in", "stay in with your cheapest play"),
        *(
            Action(f"play the {card.won_with} card", f"play the {name} card if you can")
            for name, card in edition.specials.items()
        ),
    ]
    for prize, aim in aims.items():
        turns += [
            Action(f"fight for {prize}", f"fight for {aim}"),
            Action(f"fight for {prize} up to 2 cards", f"spend up to 2 cards in all on {aim}"),
            Action(
                f"fight for {prize} up to cards_played + 1 cards",
                f"take the lead for {aim} whenever a single card does it",
            ),
        ]
    builds = [
        Action("build as usual", ""),
        Action("build for later", "build where roads lead to most provinces still to come"),
        Action("build for a tile", "build on the best bonus tile"),
        Action("build for goods", "build on a bonus tile that shows a good"),
        Action("build for a card", "build on a card tile"),
    ]
    drafts = [
        Action("draft as usual", ""),
        Action("draft white", "draft a white card"),
        Action("draft my longest colour", "draft your longest colour, even before white"),
    ]
    for symbol in (*SYMBOLS, "courtier"):
        one = f"{'an' if symbol == 'elephant' else 'a'} {symbol}"
        drafts += [
            Action(f"draft {one}", f"draft {one}, in any colour"),
            Action(f"draft longest {symbol}", f"draft {one} of your longest colour"),
        ]
        if symbol not in COURTIERS:
            drafts.append(Action(f"draft a white {symbol}", f"draft a white {symbol}"))
    return turns, builds, drafts
