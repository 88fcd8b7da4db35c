"""What lies on the table, and the questions that the rules ask about it."""

from collections import Counter

from referee.edition import COLOURS, SOURCES, SYMBOLS, name_cards


class Foul(AssertionError):
    """The record breaks a rule. `event` counts from 1, and is None outside the events."""

    def __init__(self, cause, event=None):
        super().__init__(cause if event is None else f"event {event}: {cause}")
        self.cause = cause
        self.event = event


def expect(what, recorded, correct):
    if recorded != correct:
        raise Foul(f"{what}: the record has {recorded!r}, the rules give {correct!r}")


def remove(pile, cards, where):
    for card in cards:
        if card not in pile:
            raise Foul(f"{name_cards([card])} is not in {where}")
        pile[card] -= 1
        if not pile[card]:
            del pile[card]


class Deck:
    """The deck and the discards as multisets: a record does not give their order."""

    def __init__(self, cards):
        self.cards = Counter(cards)
        self.discards = Counter()

    def draw(self, cards, due, what):
        """Check that `cards`, in any order, can come of drawing `due` cards."""
        left = self.cards.total()
        expect(f"number of {what}", len(cards), min(due, left + self.discards.total()))
        if due > left:
            skipped = self.cards - Counter(cards)
            if skipped:
                raise Foul(f"the discards were shuffled with {name_cards(skipped)} in the deck")
            self.cards += self.discards
            self.discards = Counter()
        remove(self.cards, cards, "the deck")


class Player:
    def __init__(self, seat, edition):
        self.seat = seat
        self.edition = edition
        self.bans = {ban["ban"] for ban in edition.rules["bans"] if ban["seat"] == seat}
        self.hand = Counter()
        self.tokens = Counter()
        self.goods = Counter()
        self.cities = set()
        self.palaces_built = 0
        self.points = dict.fromkeys(SOURCES, 0)
        self.counters, self.choices, self.drafts_due = {}, [], 0
        # A withdrawal is listed, with its whole score, before the house rules within it.
        self.withdrawal_score, self.by_house = None, 0
        self.begin_visit()
        self.clear_played()

    def begin_visit(self):
        """What outlasts a withdrawal."""
        self.bid, self.won, self.colours, self.place = [], set(), set(), 0

    def bid_for(self, symbol):
        return sum(self.edition.symbols(card).count(symbol) for card in self.bid)

    @property
    def listed_score(self):
        return (
            self.score if self.withdrawal_score is None else self.withdrawal_score + self.by_house
        )

    def clear_played(self):
        self.played = []
        self.symbols = dict.fromkeys(SYMBOLS, 0)
        self.colour = None

    @property
    def score(self):
        return sum(self.points.values())

    def holds(self, group):
        return sum(count for card, count in self.hand.items() if card[0] == group)

    @property
    def hand_size(self):
        return self.hand.total() - self.holds("special")

    def room_for(self, cards):
        limit = self.edition.rules["hand_limit"]
        return min(cards, limit - self.hand_size) if limit else cards

    def draw(self, deck, cards, due, what="cards drawn"):
        deck.draw(cards, self.room_for(due), what)
        self.hand.update(cards)

    def objection(self, cards, may_change_colour):
        """Why these cards from the hand may not be played together now, if there is a reason."""
        if not 1 <= len(cards) <= 2 or cards[0][0] not in COLOURS:
            return "a play is one coloured card and at most one other"
        if len(cards) == 2:
            if cards[1][0] in COLOURS:
                return "the second card must be white or special"
            if cards[1][0] in self.bans:
                return f"seat {self.seat} is banned from playing {cards[1][0]} cards"
        is_free = may_change_colour or self.edition.effect(cards, "any_colour")
        if self.colours and cards[0][0] not in self.colours and not is_free:
            return f"seat {self.seat} must follow its colour, {self.colour}"
        return None

    def may_win(self, prize):
        return ("crown" if prize == "mogul" else prize) not in self.bans

    def has_palaces_left(self):
        limit = self.edition.rules["palace_limit"]
        return not limit or self.palaces_built < limit

    def goods_worth(self, goods):
        return sum(1 + self.goods[good] + goods[:i].count(good) for i, good in enumerate(goods))

    def gain_goods(self, goods):
        self.points["goods"] += self.goods_worth(goods)
        self.goods.update(goods)

    def provinces_reached(self, new_cities):
        """How many other provinces the player's palaces join to these new ones."""
        reached, frontier = set(new_cities), list(new_cities)
        while frontier:
            joined = (self.edition.neighbours[frontier.pop()] & self.cities) - reached
            reached |= joined
            frontier += joined
        return len({self.edition.province_of[city] for city in reached}) - 1

    def score_hand(self):
        rules = self.edition.rules
        lengths = [self.holds(colour) for colour in COLOURS]
        colours = lengths.count(max(lengths)) if rules["end_tied_colours"] else 1
        self.points["hand"] = (
            rules["end_white_points"] * self.holds("white")
            + rules["end_special_points"] * self.holds("special")
            + rules["end_colour_points"] * max(lengths) * colours
        )
