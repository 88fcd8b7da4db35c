"""What house rules would pay, found by dry runs, so that no rule needs an input of its own."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.house import house_rules
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import (
    WITHDRAW,
    legal_cities,
    legal_drafts,
    play_of,
    prizes_in_hand,
)
from tajsim.simcore.engine.pointers import copy_record, on_stack
from tajsim.simcore.engine.sampling import imagine
from tajsim.simcore.engine.stages import apply_in_stages, make_play
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    BUILD,
    DRAFT,
    GAME_ENDS,
    NO_EXTRA,
    NO_TILE,
    ON_BUILD,
    ON_WITHDRAW,
    SOURCE_COUNT,
    SYMBOL_COUNT,
    VISIT_ENDS,
    Cards,
    Rules,
    Secrets,
    Stream,
    Table,
)
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.master.scale import Scale, banked, scaled

PAYING = 1 << ON_BUILD | 1 << ON_WITHDRAW | 1 << VISIT_ENDS | 1 << GAME_ENDS
PASSING = SYMBOL_COUNT  # the lane after the prizes'
NOTHING = 32  # as an input, since a payoff may be a loss
_EACH_LANE = 0x0101010101010101


class Payoffs(Record):
    """In lanes, for winning each prize and for passing, against playing and winning nothing."""

    points: int  # in halves of a unit, from NOTHING
    cards: int  # in halves, from NOTHING
    # Both together in units, to add to the prizes' prices and to take from them.
    gains: int
    losses: int


class Endings(Record):
    points: Array = array(int, MAX_SEATS)


_new_table, _new_secrets, _new_stream = on_stack(Table), on_stack(Secrets), on_stack(Stream)


@kernel
def payoff_input(value: int) -> int:
    return NOTHING + min(max(value, -NOTHING), NOTHING)


@kernel
def clear_payoffs(payoffs: Payoffs) -> None:
    payoffs.points = payoffs.cards = NOTHING * _EACH_LANE
    payoffs.gains = payoffs.losses = 0


@kernel
def _unforeseen(scale: Scale, table: Table, seat: int) -> int:
    """In halves: the seat's points from house rules, less those that its scale allows for."""
    halves = 2 * table.score[seat]
    for source in range(SOURCE_COUNT - 2):
        halves -= (2 + scale.added[source]) * table.points[seat, source]
    return halves


@subroutine
def _dry_run(
    rules: Rules, start: Table, cards: Secrets, scale: Scale, prizes: int
) -> tuple[int, int]:
    """The lead over the mean rival, in halves of points and of cards, after winning these."""
    table, secrets, seat = _new_table(), _new_secrets(), start.seat
    copy_record(start, table)
    copy_record(cards, secrets)
    table.prize_exceptions[seat] ^= prizes_in_hand(rules, table, seat) ^ prizes
    apply_in_stages(rules, table, secrets, WITHDRAW)
    while table.phase != BETWEEN_VISITS:
        move = table.usual_option
        if table.phase == BUILD:
            move = bits.first(legal_cities(rules, table))
        elif table.phase == DRAFT:
            move = bits.first(legal_drafts(table))
        apply_in_stages(rules, table, secrets, move)
    house_rules(rules, table, secrets, GAME_ENDS, 0)
    points = hand = 0
    for each in range(rules.players):
        weight = rules.players - 1 if each == seat else -1
        points += weight * _unforeseen(scale, table, each)
        hand += weight * 2 * table.hand_size[each]
    return points // (rules.players - 1), hand // (rules.players - 1)


@kernel
def _note_payoff(payoffs: Payoffs, lane: int, points: int, cards: int) -> None:
    payoffs.points += payoff_input(points) - NOTHING << 8 * lane
    payoffs.cards += payoff_input(cards) - NOTHING << 8 * lane
    worth = payoff_input((2 * points + 3 * cards + 2) >> 2) - NOTHING
    payoffs.gains |= max(worth, 0) * (lane != PASSING) << 8 * lane
    payoffs.losses |= max(-worth, 0) * (lane != PASSING) << 8 * lane


@subroutine
def find_payoffs(rules: Rules, now: Table, hand: Cards, scale: Scale, payoffs: Payoffs) -> None:
    """For the seat whose turn it is, as if it were the last one in, on one guess at the cards."""
    clear_payoffs(payoffs)
    if not hand.words[0] | hand.words[1] | now.plays[now.seat]:
        return
    table, secrets, stream, seat = _new_table(), _new_secrets(), _new_stream(), now.seat
    copy_record(now, table)
    stream.state = 0
    imagine(rules, table, hand, seat, stream, secrets)
    table.staying, table.withdrawn_count = 1 << seat, rules.players - 1
    cities = rules.cities_of[table.province]
    while cities:  # the networks see the bonus tiles for themselves
        table.tiles[bits.first(cities)] = NO_TILE
        cities = bits.without_first(cities)
    passed_points = passed_cards = 0
    if not now.plays[seat]:
        passed_points, passed_cards = _dry_run(rules, table, secrets, scale, 0)
        card = rules.card_at[bits.first_of_pair(hand.words[0], hand.words[1])]
        make_play(rules, table, secrets, play_of(card, NO_EXTRA))
    usual_points, usual_cards = _dry_run(rules, table, secrets, scale, 0)
    if not now.plays[seat]:
        cards = passed_cards - usual_cards - 2 * (1 + rules.pass_cards)
        _note_payoff(payoffs, PASSING, scaled(passed_points - usual_points, scale.point), cards)
    prizes = table.open_prizes
    while prizes:
        points, cards = _dry_run(rules, table, secrets, scale, bits.only_first(prizes))
        points = scaled(points - usual_points, scale.point)
        _note_payoff(payoffs, bits.first(prizes), points, cards - usual_cards)
        prizes = bits.without_first(prizes)


@subroutine
def find_endings(rules: Rules, now: Table, cards: Secrets, scale: Scale, endings: Endings) -> None:
    """In halves of a unit: what house rules would add to `banked`, if the game ended here."""
    table, secrets = _new_table(), _new_secrets()
    copy_record(now, table)
    copy_record(cards, secrets)
    house_rules(rules, table, secrets, GAME_ENDS, 0)
    for seat in range(rules.players):
        gain = table.score[seat] - banked(scale, now, seat)
        endings.points[seat] = scaled(2 * gain, scale.point)
