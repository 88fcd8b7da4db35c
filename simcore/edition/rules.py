"""The `rules` table: numbers, rulings, and what is given or forbidden to a seat."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator

from tajsim.simcore.edition.cards import DECK_GROUPS, card_kind
from tajsim.simcore.edition.fields import (
    Courtier,
    Flag,
    Good,
    Part,
    Points,
    Seat,
    SignedPoints,
    SpecialName,
    between,
    one_of,
)
from tajsim.simcore.errors import InputError
from tajsim.simcore.faults import KeyFault, first_fault
from tajsim.simcore.words import (
    BANS,
    MAX_DISPLAY,
    MAX_GIFTS,
    MAX_GROUP_CARDS,
    MAX_PROVINCES,
    MAX_SEATS,
    START_PLAYERS,
    TURN_ORDERS,
)

MAX_DRAW = 8
MAX_PALACE_LIMIT = 1000
CHOICES = {"start_player": START_PLAYERS, "turn_order": TURN_ORDERS}
GIFT_KINDS = ("special", "card", "good", "token", "points")

HandCards = Annotated[int, between(0, MAX_GROUP_CARDS * len(DECK_GROUPS))]


class Gift(Part):
    """One thing given to a seat just before a visit's display is turned up."""

    seat: Seat
    visit: Annotated[int, between(1, MAX_PROVINCES)] = 1
    special: SpecialName | None = None
    card: Annotated[str, BeforeValidator(card_kind)] | None = None
    good: Good | None = None
    token: Courtier | None = None
    points: SignedPoints | None = None

    @model_validator(mode="after")
    def _gives_one_thing(self) -> Self:
        given = [kind for kind in GIFT_KINDS if getattr(self, kind) is not None]
        if len(given) != 1:
            raise InputError(
                f"a gift has exactly one of {', '.join(GIFT_KINDS)}; "
                f"this has {' and '.join(given) or 'none'}"
            )
        return self


class Ban(Part):
    """A prize that a seat cannot win, or a move that it may not make."""

    seat: Seat
    ban: Annotated[str, one_of("ban", BANS)]


class Rules(Part):
    """The numbers and switches of the game. Every default is that of `standard@1`.

    Each reaches the engine under its own name: a number as it is, a word as its place in CHOICES.
    """

    starting_hand: HandCards = 6
    cards_drafted: Annotated[int, between(0, MAX_DISPLAY)] = 2
    display_shortfall: Annotated[int, between(-MAX_DISPLAY, MAX_DISPLAY * MAX_SEATS)] = 1
    pass_cards: Annotated[int, between(0, MAX_DRAW)] = 1
    palace_points: Points = 1
    connection_points: Points = 1
    taj_mahal_points: Points = 4
    end_white_points: Points = 1
    end_special_points: Points = 1
    end_colour_points: Points = 1
    start_player: Annotated[str, one_of("start player", START_PLAYERS)] = "rotate"
    start_player_step: Annotated[int, between(0, MAX_SEATS)] = 1
    tie_break: tuple[Seat, ...] = ()
    palace_limit: Annotated[int, between(0, MAX_PALACE_LIMIT)] = 0
    starting_points: tuple[SignedPoints, ...] = (0,) * MAX_SEATS
    extra_cards: tuple[HandCards, ...] = (0,) * MAX_SEATS
    crown_first: Flag = False
    holder_hands_in: Flag = True
    buyer_hands_in_all: Flag = False
    end_tied_colours: Flag = False
    remember_drafts: Flag = True
    visits: Annotated[int, between(0, MAX_PROVINCES)] = 0  # 0: one for each province
    hand_limit: HandCards = 0
    turn_order: Annotated[str, one_of("turn order", TURN_ORDERS)] = "clockwise"
    blind_draft: Flag = False
    house_rules_in_turn: Flag = False
    house_points_as_start: Flag = False
    gifts: Annotated[tuple[Gift, ...], Field(max_length=MAX_GIFTS)] = ()
    bans: Annotated[tuple[Ban, ...], Field(max_length=MAX_SEATS * len(BANS))] = ()

    @field_validator("starting_points", "extra_cards")
    @classmethod
    def _one_for_each_seat(cls, values: tuple[int, ...]) -> tuple[int, ...]:
        if len(values) > MAX_SEATS:
            raise InputError(f"has {len(values)} values, but there are at most {MAX_SEATS} seats")
        return values + (0,) * (MAX_SEATS - len(values))

    @field_validator("tie_break")
    @classmethod
    def _no_seat_twice(cls, seats: tuple[int, ...]) -> tuple[int, ...]:
        for seat in seats:
            if seats.count(seat) > 1:
                raise InputError(f"seat {seat} is listed twice")
        return seats

    def display_size(self, players: int) -> int:
        """The number of cards turned up for each visit."""
        return self.cards_drafted * players - self.display_shortfall

    def dealt(self, players: int) -> list[int]:
        """The size of each seat's starting hand."""
        hands = [self.starting_hand + extra for extra in self.extra_cards[:players]]
        return [min(hand, self.hand_limit or hand) for hand in hands]


class PlayerRules(Part):
    """A `players.N` table: the keys of `rules` that differ in games of N players."""

    rules: dict[str, Any] = {}  # noqa: RUF012

    @field_validator("rules")
    @classmethod
    def _as_rules(cls, given: dict[str, Any]) -> dict[str, Any]:
        try:
            rules = Rules.model_validate(given)
        except ValidationError as error:
            raise KeyFault(*first_fault(error, Rules)) from None
        return rules.model_dump(mode="json", include=set(given), exclude_none=True)
