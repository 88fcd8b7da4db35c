"""An edition as the engine sees it, and the names of the engine's numbers."""

from functools import lru_cache
from typing import Any

from tajsim.simcore.edition import Edition, Gift, Setup, is_of_kind, parse_card
from tajsim.simcore.edition.rules import CHOICES
from tajsim.simcore.engine import state
from tajsim.simcore.engine.state import FIRST_SPECIAL, FIRST_WHITE, NO_EXTRA, Cards, Rules
from tajsim.simcore.engine.symbols import pack
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.words import COURTIERS, GOODS, GROUPS, MAX_GROUP_CARDS, SYMBOLS

# The keys of `rules` that the engine has in another form. Every other is copied by its name.
_TRANSLATED = ("visits", "tie_break", "bans", "gifts")


def members(bits: int) -> list[int]:
    """The members of one of the engine's sets."""
    rest, found = int(bits) % 2**64, []
    while rest:
        found.append((rest & -rest).bit_length() - 1)
        rest &= rest - 1
    return found


def _set_of(numbers: list[int] | range) -> int:
    unsigned = sum(1 << number for number in set(numbers))
    return unsigned - (unsigned >> 63 << 64)


def tile_code(tile: str) -> int:
    if tile in GOODS:
        return state.GOOD_TILE + GOODS.index(tile)
    return state.CARD_TILE if tile == "card" else state.POINTS_TILE + int(tile)


def tile_name(code: int) -> str:
    if code >= state.POINTS_TILE:
        return f"+{code - state.POINTS_TILE}"
    return "card" if code == state.CARD_TILE else GOODS[code - state.GOOD_TILE]


class Box:
    """The components of an edition, numbered, for one number of players. Treat it as constant."""

    def __init__(self, edition: Edition, players: int, setup: Setup) -> None:
        edition.check_players(players)
        self.edition, self.players, self.setup = edition, players, setup
        # Sorted, so that the order of a file's tables cannot change a game.
        self.provinces = sorted(edition.board.provinces)
        self.cities = sorted(edition.board.cities)
        self.fortresses = sorted(set(edition.board.fortresses) - {edition.board.capital})
        self.sources = edition.sources
        self.cards: dict[int, str] = {}
        self.rules = Rules.new()
        self._fill_cards()
        self._fill_board(setup)
        self._fill_rules()
        if edition.house_rules:
            from tajsim.simcore.house.assembly import install_house_rules

            install_house_rules(edition, self.rules)
        self._numbers = {name: card for card, name in self.cards.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        """`rules` holds addresses, so another process opens a box of its own."""
        return open_box, (self.edition, self.players, self.setup)

    def card(self, name: str) -> int:
        """The number of the card GROUP:FACE."""
        if name not in self._numbers:
            name = ":".join(parse_card(name))
        if name not in self._numbers:
            raise InputError(unknown("card", name, self._numbers))
        return self._numbers[name]

    def city(self, name: str) -> int:
        if name not in self.cities:
            raise InputError(unknown("city", name, self.cities))
        return self.cities.index(name)

    def card_names(self, cards: Cards) -> list[str]:
        slots = [
            64 * word + slot for word, bits in enumerate(cards.words) for slot in members(bits)
        ]
        card_at = self.rules.card_at
        return [self.cards[card_at[slot]] for slot in slots]

    def _fill_face(self, card: int, copies: int, symbols: list[str] | tuple[str, ...]) -> None:
        rules = self.rules
        rules.card_at[card : card + copies] = card
        rules.symbols[card : card + copies] = pack(symbols)
        rules.slots_of[card] = _set_of(range(card % 64, card % 64 + copies))
        rules.faces.words[card // 64] |= _set_of([card % 64])

    def _fill_cards(self) -> None:
        rules = self.rules
        rules.card_at[:] = range(state.CARD_SLOTS)
        deck: list[int] = []
        for group, faces in self.edition.deck.items():
            card = GROUPS.index(group) * MAX_GROUP_CARDS
            for face, copies in faces.items():
                self.cards[card] = f"{group}:{face}"
                self._fill_face(card, copies, face.split("+"))
                rules.copies[card] = copies
                deck.extend(range(card, card + copies))
                card += copies
        rules.deck_size = len(deck)
        rules.deck[: len(deck)] = deck
        rules.deck_symbols = rules.symbols[deck].sum()

        self._fill_face(NO_EXTRA, 1, ())
        for name, special in self.edition.specials.items():
            courtier = COURTIERS.index(special.won_with)
            card = FIRST_SPECIAL + courtier
            self.cards[card] = f"special:{name}"
            self._fill_face(card, 1, special.symbols)
            rules.card_points[card] = special.points
            rules.card_draws[card] = special.draw
            rules.frees_colour[card] = special.any_colour
            rules.special_tokens[courtier] = special.tokens
            rules.special_returns[courtier] = special.returns

    def _fill_board(self, setup: Setup) -> None:
        rules, board = self.rules, self.edition.board
        city = {name: number for number, name in enumerate(self.cities)}
        home = [self.provinces.index(board.cities[name]) for name in self.cities]
        rules.capital = city[board.capital]
        rules.province_of[: len(home)] = home
        for province, name in enumerate(self.provinces):
            rules.cities_of[province] = _set_of([city[each] for each in board.provinces[name]])
        roads, neighbours = rules.roads, rules.neighbours
        for start, end in (*board.roads, *(road[::-1] for road in board.roads)):
            roads[city[start]] |= _set_of([city[end]])
            if home[city[start]] != home[city[end]]:
                neighbours[home[city[start]]] |= 1 << home[city[end]]

        self.province_tiles = self.edition.province_tiles(self.players)
        rules.province_count, rules.visits = len(self.provinces), len(self.province_tiles)
        for visit, goods in enumerate(self.province_tiles):
            rules.tile_goods[visit] = [goods.count(good) for good in GOODS]
            rules.goods_to_come[:visit] += rules.tile_goods[visit]
        last = self.edition.capital_province
        first = setup.province_order[:-1] if setup.province_order else ()
        if setup.province_order and len(first) + 1 < rules.visits:
            raise InputError(
                f"the setup's province_order lists {len(first) + 1} provinces, "
                f"but {self.players} players make {rules.visits} visits"
            )
        order = [*first, *(name for name in self.provinces if name not in (*first, last)), last]
        rules.order[: len(order)] = [self.provinces.index(name) for name in order]
        rules.order_pinned = setup.province_order is not None

        tiles = [tile for tile, count in self.edition.tiles.bonus.items() for _ in range(count)]
        if setup.bonus_tiles is not None:
            tiles = [setup.bonus_tiles[name] for name in self.fortresses]
        rules.fortress_count = len(tiles)
        rules.fortresses[: len(tiles)] = [city[name] for name in self.fortresses]
        rules.bonus_tiles[: len(tiles)] = [tile_code(tile) for tile in tiles]
        rules.tiles_pinned = setup.bonus_tiles is not None

    def _fill_rules(self) -> None:
        rules, given = self.rules, self.edition.rules_for(self.players)
        for key, value in given:
            if key not in _TRANSLATED:
                # A record refuses a name that it lacks, so no key can be left behind.
                setattr(rules, key, CHOICES[key].index(value) if key in CHOICES else value)
        altered = rules.hand_limit, rules.blind_draft, rules.turn_order
        rules.players, rules.altered_turns = self.players, any(altered)
        rules.display_size = given.display_size(self.players)
        for favour, seat in enumerate(reversed(given.tie_break), 1):
            rules.tie_break[seat - 1] = favour

        rules.allowed_prizes[:] = state.ALL_PRIZES
        rules.allowed_extras[:] = -1
        rules.may_pass[:] = 1
        for ban in given.bans:
            if ban.ban == "pass":
                rules.may_pass[ban.seat - 1] = 0
                rules.pass_bans |= 1 << ban.seat - 1
            elif ban.ban in GROUPS:
                first = GROUPS.index(ban.ban) * MAX_GROUP_CARDS - FIRST_WHITE
                rules.allowed_extras[ban.seat - 1] &= ~_set_of(
                    range(first, first + MAX_GROUP_CARDS)
                )
            else:
                prize = SYMBOLS.index("mogul" if ban.ban == "crown" else ban.ban)
                rules.allowed_prizes[ban.seat - 1] &= ~(1 << prize)

        self.gifts = [gift for gift in given.gifts if gift.seat <= self.players]
        rules.gift_count = len(self.gifts)
        for gift, record in zip(self.gifts, rules.gifts, strict=False):
            self._fill_gift(gift, record)

    def _fill_gift(self, gift: Gift, record: state.Gift) -> None:
        record.seat, record.visit = gift.seat - 1, gift.visit - 1
        if gift.special is not None:
            courtier = COURTIERS.index(self.edition.specials[gift.special].won_with)
            record.kind, record.value = state.GIFT_SPECIAL, courtier
        elif gift.card is not None:
            record.kind = state.GIFT_CARD
            for card, name in self.cards.items():
                if card < FIRST_SPECIAL and is_of_kind(*parse_card(name), gift.card):
                    record.faces.words[card // 64] |= _set_of([card % 64])
        elif gift.good is not None:
            record.kind, record.value = state.GIFT_GOOD, GOODS.index(gift.good)
        elif gift.token is not None:
            record.kind, record.value = state.GIFT_TOKEN, COURTIERS.index(gift.token)
        else:
            record.kind, record.value = state.GIFT_POINTS, gift.points or 0


@lru_cache(maxsize=128)
def open_box(edition: Edition, players: int, setup: Setup) -> Box:
    return Box(edition, players, setup)
