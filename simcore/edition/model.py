"""A whole edition, and the checks that span its tables."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import ValidationError, field_validator, model_validator

from tajsim.simcore.edition.builtin import STANDARD, built_in
from tajsim.simcore.edition.cards import is_of_kind
from tajsim.simcore.edition.components import Board, Deck, Provenance, Specials, Tiles
from tajsim.simcore.edition.difference import difference
from tajsim.simcore.edition.fields import Name, Part, between
from tajsim.simcore.edition.house_rules import (
    Counters,
    HouseRules,
    Parameters,
    check_names,
    fault_in,
    parsed_rules,
)
from tajsim.simcore.edition.layers import (
    FORMAT,
    Layer,
    Settings,
    flattened,
    respelt,
    settings_layers,
)
from tajsim.simcore.edition.rules import Gift, PlayerRules, Rules
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.faults import KeyFault, first_fault, refusal
from tajsim.simcore.files import plain, shown
from tajsim.simcore.words import (
    ALL_SOURCES,
    MAX_DISPLAY,
    PLAYER_COUNTS,
    PLAYER_RANGE,
    PUBLISHED_COUNTS,
    SOURCES,
)

if TYPE_CHECKING:
    from tajsim.simcore.house.reading import ParsedRule
    from tajsim.simcore.house.wording import Wording


class Edition(Part):
    """Every number and component that the rules use. Make one with `load_edition`."""

    format: Annotated[int, between(1, FORMAT)] = FORMAT
    name: Name = "custom"
    version: Annotated[int, between(1, 1_000_000_000)] = 1
    provenance: dict[Name, Provenance] = {}  # noqa: RUF012
    rules: Rules
    players: dict[int, PlayerRules] = {}  # noqa: RUF012
    specials: Specials = {}  # noqa: RUF012
    deck: Deck
    tiles: Tiles
    board: Board
    parameters: Parameters = {}  # noqa: RUF012
    counters: Counters = {}  # noqa: RUF012
    house_rules: HouseRules = ()

    def __hash__(self) -> int:
        return hash((self.name, self.version, self.rules, self.house_rules))

    @property
    def capital_province(self) -> str:
        """The province that is visited last."""
        return self.board.cities[self.board.capital]

    @property
    def won_with(self) -> dict[str, str]:
        """The courtier whose tokens buy each special card."""
        return {name: card.won_with for name, card in self.specials.items()}

    @property
    def parsed_rules(self) -> tuple["ParsedRule", ...]:
        return parsed_rules(self.house_rules, self.parameters, self.counters)

    @property
    def wording(self) -> "Wording":
        from tajsim.simcore.house.wording import Wording

        return Wording(self.parameters, self.counters)

    @property
    def rule_sentences(self) -> list[str]:
        """Each house rule, as it is shown everywhere."""
        sentences = (self.wording.sentence(rule) for rule in self.parsed_rules)
        return [
            f"“{rule.why}”: {sentence}" if rule.why else sentence
            for rule, sentence in zip(self.house_rules, sentences, strict=True)
        ]

    @property
    def house_effects(self) -> set[str]:
        """What its house rules can do, by the keys that a record has for that."""
        return {action.effect for rule in self.parsed_rules for action in rule.actions}

    @property
    def sources(self) -> tuple[str, ...]:
        """The sources of points, with `house` only if its house rules give any."""
        has_house = "points" in self.house_effects and not self.rules.house_points_as_start
        return ALL_SOURCES if has_house else SOURCES

    def symbols_on(self, card: str) -> Sequence[str]:
        group, _, face = card.partition(":")
        return self.specials[face].symbols if group == "special" else face.split("+")

    def rules_for(self, players: int) -> Rules:
        """The rules in a game of that many players."""
        if players not in PLAYER_COUNTS:
            raise InputError(f"the game is for {PLAYER_RANGE}, not {shown(players)}")
        if players not in self.players:
            return self.rules
        return Rules.model_validate(dict(self.rules) | self.players[players].rules)

    def visits_for(self, players: int) -> int:
        """The number of visits in a game of that many players."""
        return self.rules_for(players).visits or len(self.board.provinces)

    def province_tiles(self, players: int) -> tuple[tuple[str, ...], ...]:
        """The goods on each visit's province tile. The last visit has the last tile."""
        tiles = self.tiles.province
        return (*tiles[: self.visits_for(players) - 1], tiles[-1])

    def check_players(self, players: int) -> None:
        """Refuse a number of players that this edition cannot deal to."""
        self._check_rules(players)
        for name, counter in self.counters.items():
            if counter.of == "seat" and 0 < len(counter.deal) < players:
                raise InputError(
                    f"counters.{name}.deal: {len(counter.deal)} values cannot be dealt to "
                    f"{players} players; list a value twice if two may have it"
                )
        if "drafts" in self.house_effects and self.rules_for(players).blind_draft:
            raise InputError("with rules.blind_draft there is no display to `draft` from; `draw`")
        dealt = sum(self.rules_for(players).dealt(players))
        cards = sum(sum(faces.values()) for faces in self.deck.values())
        if dealt > cards:
            raise InputError(
                f"the starting hands of {players} players take {dealt} cards "
                f"(rules.starting_hand and rules.extra_cards), but the deck has {cards}"
            )

    def altered(self, settings: Settings) -> "Edition":
        """This edition after KEY=VALUE strings, or a mapping of dotted keys to values."""
        return from_layers([self.as_layer(), *settings_layers(settings)])

    def difference(self) -> dict[str, Any]:
        """The shortest file's worth of tables that gives this edition, with its base pinned."""
        standard = from_layers([built_in(STANDARD)])
        return {"extends": STANDARD, **difference(standard.as_table(), self.as_table())}

    def as_table(self) -> dict[str, Any]:
        """This edition in the form of a whole file."""
        return self.model_dump(mode="json", exclude_none=True)

    def as_layer(self) -> Layer:
        """This edition as the base of others."""
        return Layer(f"edition {self.name}", self.as_table(), sound=True)

    @model_validator(mode="before")
    @classmethod
    def _respelt(cls, data: Any) -> Any:
        return respelt(plain(data)) if isinstance(data, Mapping) else data

    @field_validator("players")
    @classmethod
    def _only_changes(cls, players: dict[int, PlayerRules]) -> dict[int, PlayerRules]:
        return {count: players[count] for count in sorted(players) if players[count].rules}

    @model_validator(mode="after")
    def _tiles_fit_the_board(self) -> Self:
        tiles, provinces = len(self.tiles.province), len(self.board.provinces)
        if tiles != provinces:
            raise InputError(f"tiles.province: {tiles} province tiles for {provinces} provinces")
        tiles, fortresses = sum(self.tiles.bonus.values()), len(self.board.fortresses) - 1
        if tiles != fortresses:
            raise InputError(
                f"tiles.bonus: {tiles} bonus tiles for {fortresses} fortresses "
                "outside the capital; there must be exactly one for each"
            )
        return self

    @model_validator(mode="after")
    def _rules_fit_the_components(self) -> Self:
        for number, gift in enumerate(self.rules.gifts, 1):
            self._check_gift(gift, f"rules.gifts[{number}]", len(self.board.provinces))
        # An edition need not suit two players, unless it has a table for them or they sit down.
        for players in sorted({*PUBLISHED_COUNTS, *self.players}):
            self._check_rules(players)
        return self

    @model_validator(mode="after")
    def _house_rules_make_sense(self) -> Self:
        check_names(self.parameters, self.counters)
        used: set[str] = set()
        for rule in self.parsed_rules:
            changed = (action.thing for action in rule.actions if action.effect == "value")
            used |= rule.names | {list(self.counters)[number] for number in changed}
        # The numbers and counters of rules that were replaced go with them.
        for named in (self.parameters, self.counters):
            for name in named.keys() - used:
                del named[name]
        # Stored games have the other reading, and may hold such rules.
        if self.house_rules and not self.rules.house_rules_in_turn:
            from tajsim.simcore.house.reading import idle_ending

            if idle := idle_ending(self.parsed_rules):
                raise fault_in(self.house_rules, idle[0], KeyFault(["do"], idle[1]))
        return self

    def _check_rules(self, players: int) -> None:
        rules, provinces = self.rules_for(players), len(self.board.provinces)
        own = self.players[players].rules if players in self.players else {}

        def key(name: str) -> str:
            return f"players.{players}.rules.{name}" if name in own else f"rules.{name}"

        if not 0 <= rules.display_size(players) <= MAX_DISPLAY:
            raise InputError(
                f"with {players} players the display would hold {rules.display_size(players)} "
                "cards (cards_drafted * players - display_shortfall); "
                f"it must hold 0 to {MAX_DISPLAY}"
            )
        if rules.visits > provinces:
            raise InputError(
                f"{key('visits')}: the board has {provinces} provinces, "
                f"so there cannot be {rules.visits} visits"
            )
        for number, gift in enumerate(rules.gifts, 1):
            self._check_gift(gift, f"{key('gifts')}[{number}]", rules.visits or provinces)

    def _check_gift(self, gift: Gift, key: str, visits: int) -> None:
        if gift.visit > visits:
            raise InputError(f"{key}.visit: the game has {visits} visits, not {gift.visit}")
        if gift.special is not None and gift.special not in self.specials:
            raise InputError(f"{key}: {unknown('special card', gift.special, self.specials)}")
        cards = ((group, face) for group, faces in self.deck.items() for face in faces)
        if gift.card is not None and not any(is_of_kind(*card, gift.card) for card in cards):
            raise InputError(f"{key}.card: the deck has no card of the kind {gift.card!r}")


def from_layers(layers: Sequence[Layer]) -> Edition:
    """Merge the layers, lowest first, and validate the result once."""
    try:
        return _with_every_name(Edition.model_validate(flattened(layers)), layers)
    except ValidationError as error:
        key, cause = first_fault(error, Edition)
    suspects = [layer for layer in layers if not layer.sound]
    givers = [layer for layer in suspects if len(key) > 1 and layer.holds(key)]
    where = " with ".join(layer.origin for layer in givers[-1:] or suspects)
    raise refusal(where, key, cause)


def _with_every_name(edition: Edition, layers: Sequence[Layer]) -> Edition:
    """Refuse a parameter or counter that the rules in force at its layer, or above, do not use."""
    for layer in reversed(layers):
        for key, used in (("parameters", edition.parameters), ("counters", edition.counters)):
            for name in () if layer.sound else layer.table.get(key, ()):
                if name not in used:
                    guess = unknown(key[:-1], name[:80], used)
                    raise refusal(layer.origin, [key], f"{guess} (no house rule uses it)")
        if "house_rules" in layer.table:
            break
    return edition
