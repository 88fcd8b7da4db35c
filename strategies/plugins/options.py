"""A view's accessors for the legal options, and for what each would bring."""

from tajsim.simcore.engine import legal, tally
from tajsim.simcore.engine.cards import EXTRAS
from tajsim.simcore.engine.chance import below
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.pointers import call_decision
from tajsim.simcore.engine.state import (
    BUILD,
    CHOOSE,
    DRAFT,
    NO_EXTRA,
    TURN,
    Cards,
    Mind,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import ahead_in
from tajsim.simcore.facts.kinds import CITY, MOVE, Answer, Card, Count, Extra, Move, Symbol
from tajsim.strategies.plugins.constants import WITHDRAW
from tajsim.strategies.plugins.sequences import (
    CardList,
    Cities,
    Drafts,
    Extras,
    Options,
    Plays,
    Symbols,
    draft_at,
    plays_with,
)
from tajsim.strategies.scripts import plays as actions

_FIRST_CITY, _FIRST_MOVE = CITY.first, MOVE.first


@kernel
def usual(rules: Rules, table: Table, hand: Cards, mind: Mind) -> Answer:
    """The move that the extended built-in would make."""
    move = call_decision(mind.fallbacks[table.phase], rules, table, hand, mind)
    if table.phase == CHOOSE:
        return move
    if table.phase == BUILD:
        return _FIRST_CITY + move
    if table.phase == DRAFT:
        return _FIRST_MOVE + draft_at(table, move)
    return WITHDRAW if move == legal.WITHDRAW else _FIRST_MOVE + move


@kernel
def may_withdraw(rules: Rules, table: Table, hand: Cards) -> bool:
    """Whether WITHDRAW is legal on this turn. Only a ban or a house rule makes it not."""
    return legal.may_withdraw(rules, table, hand)


@kernel
def plays(rules: Rules, table: Table, hand: Cards) -> Plays:
    """Every different play that is legal on this turn."""
    faces = legal.legal_extras(rules, table, hand) & rules.faces.words[EXTRAS]
    return plays_with(rules, table, hand, faces)


@kernel
def extras(rules: Rules, table: Table, hand: Cards) -> Extras:
    """My white and special cards that may go with a coloured one, and last NO_EXTRA."""
    return legal.legal_extras(rules, table, hand)


@kernel
def playable(rules: Rules, table: Table, hand: Cards, extra: Extra) -> CardList:
    """My coloured cards that may be played, alone or with this extra card."""
    low = legal.playable_slots(rules, table, hand, extra, 0)
    return low, legal.playable_slots(rules, table, hand, extra, 1), 0


@kernel
def play(card: Card, extra: Extra) -> Move:
    """The move that plays a coloured card, alone or with a white or special one."""
    return legal.play_of(card, extra)


@kernel
def fight_for(rules: Rules, table: Table, hand: Cards, symbol: Symbol, cards: Count) -> Move:
    """The play of a script's `fight for SYMBOL up to N cards`, or NOTHING."""
    room = cards + 1 - tally.cards_played(table, table.seat)
    return actions.fight(rules, table, hand, 1 << symbol, room) if table.phase == TURN else -1


@kernel
def card_of(move: Move) -> Card:
    """The coloured card of a play, or the card of a draft. NO_EXTRA for WITHDRAW."""
    return min(legal.card_of(move), NO_EXTRA)


@kernel
def extra_of(move: Move) -> Card:
    """The white or special card of a play, or NO_EXTRA."""
    return min(legal.card_of(legal.extra_of(move)), NO_EXTRA)


@kernel
def prizes_after(rules: Rules, table: Table, move: Move) -> Symbols:
    """The prizes that I would lead for after this play; with WITHDRAW, those I would win now."""
    if card_of(move) == NO_EXTRA:
        return legal.prizes_in_hand(rules, table, table.seat)
    shown = table.shown[table.seat] + rules.symbols[card_of(move)] + rules.symbols[extra_of(move)]
    ahead = ahead_in(shown, legal.most_shown_by_rivals(table, table.seat))
    return ahead & legal.prizes_open_to(rules, table, table.seat)


@kernel
def cities(rules: Rules, table: Table) -> Cities:
    """Where this palace may go. When I am not building, where a courtier's could."""
    if table.phase == BUILD:
        return legal.legal_cities(rules, table)
    return rules.cities_of[table.province] & ~table.occupied


@kernel
def drafts(table: Table) -> Drafts:
    """A move for each card that may be drafted. `draft` may return one, or simply the card."""
    return legal.legal_drafts(table) if table.phase == DRAFT else (1 << table.display_count) - 1


@kernel
def options(table: Table) -> Options:
    """The numbers, from 1, of the options on offer in a house rule's choice."""
    return table.options >> 1


@kernel
def random_below(mind: Mind, n: Count) -> int:
    """A whole number from 0 to n - 1, from my own random stream."""
    return below(mind.stream, n + 1)
