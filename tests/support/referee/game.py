"""A whole game: the setup, what happens between visits, and the end."""

from collections import Counter

from referee.edition import COURTIERS, edition_of, read_card
from referee.house import apply_house_rules
from referee.table import Deck, Foul, Player, expect, remove
from referee.visit import Visit, read_cards


def is_of_kind(card, kind):
    return read_card(kind) == card if ":" in kind else kind in ("any", card[0], *card[1])


class Game:
    def __init__(self, record):
        self.record = record
        self.events_read = 0
        self.next_starter = None  # by a house rule
        self.counters = {}  # the table's

    def check(self):
        self.set_up()
        try:
            for number in range(1, len(self.province_order) + 1):
                self.give_gifts(number)
                self.order = self.order_of_turns(number)
                self.visit = Visit(self, number)
                self.visit.check()
                self.hand_in_tokens()
            for player in self.players:
                player.score_hand()
            apply_house_rules(self, "game_ends", self.players)
            if self.events_read < len(self.record["events"]):
                self.events_read += 1
                raise Foul("the game is already over")
        except Foul as foul:
            raise Foul(foul.cause, self.events_read) from None
        self.finish()

    def next_event(self, *types):
        self.events_read += 1
        if self.events_read > len(self.record["events"]):
            raise Foul(f"the record ends where a {' or '.join(types)} event is due")
        event = self.record["events"][self.events_read - 1]
        if event["type"] not in types:
            raise Foul(f"a {' or '.join(types)} event is due, not a {event['type']} event")
        return event

    def set_up(self):
        record = self.record
        expect("format", record["format"], 1)
        if record["players"] not in (2, 3, 4, 5):
            raise Foul(f"the game is for 2 to 5 players, not {record['players']}")
        self.edition = edition = edition_of(record)
        self.rules = rules = edition.rules

        self.province_order = order = record["setup"]["province_order"]
        expect("provinces visited", sorted(order), sorted(edition.cities.keys() & order))
        expect("number of provinces visited", len(order), edition.visits)
        expect("last province", order[-1], edition.province_of[edition.capital])
        tiles = record["setup"]["bonus_tiles"]
        expect("cities with a bonus tile", sorted(tiles), sorted(edition.fortresses))
        expect("bonus tiles", Counter(tiles.values()), edition.bonus_tiles)
        self.bonus_tiles = {**tiles, edition.capital: f"{rules['taj_mahal_points']:+}"}

        self.deck = Deck(edition.deck)
        self.players = [Player(seat, edition) for seat in range(1, record["players"] + 1)]
        expect("number of hands", len(record["hands"]), len(self.players))
        for index, player in enumerate(self.players):
            hand = read_cards(record["hands"][index])
            due = max(rules["starting_hand"] + by_seat(rules["extra_cards"], index), 0)
            player.draw(self.deck, hand, due, f"cards dealt to seat {player.seat}")
            player.points["start"] = by_seat(rules["starting_points"], index)
        for name, counter in edition.counters.items():
            if counter.get("of") == "table":
                dealt = [(self, record["counters"]["table"][name])]
            else:
                dealt = [(p, record["counters"]["seats"][p.seat - 1][name]) for p in self.players]
            pile = Counter(counter.get("deal") or [counter.get("start", 0)] * len(dealt))
            if not Counter(value for _, value in dealt) <= pile:
                raise Foul(f"the counter {name} cannot start so")
            for owner, value in dealt:
                owner.counters[name] = value

    def clockwise(self, first):
        return self.players[first - 1 :] + self.players[: first - 1]

    def order_of_turns(self, visit):
        rotated = (visit - 1) * self.rules["start_player_step"] % len(self.players) + 1
        starter, self.next_starter = self.next_starter, None
        if self.rules["turn_order"] != "clockwise":
            sign = {"trailing": 1, "leading": -1}[self.rules["turn_order"]]
            order = sorted(self.clockwise(rotated), key=lambda player: sign * player.score)
            return sorted(order, key=lambda player: player is not starter)
        if starter:
            return self.clockwise(starter.seat)
        if visit == 1 or self.rules["start_player"] == "rotate":
            return self.clockwise(rotated)
        pick = {"trailing": min, "leading": max}[self.rules["start_player"]]
        return self.clockwise(pick(self.clockwise(rotated), key=lambda player: player.score).seat)

    def give_gifts(self, visit):
        for gift in self.rules["gifts"]:
            if gift.get("visit", 1) != visit or gift["seat"] > len(self.players):
                continue
            event = self.next_event("gift")
            expect("seat of the gift", event["seat"], gift["seat"])
            player = self.players[gift["seat"] - 1]
            self.give(player, gift, event)
            expect(f"score of seat {player.seat}", event["score"], player.score)

    def give(self, player, gift, event):
        kinds = ("special", "card", "good", "token", "points")
        (kind,) = (kind for kind in kinds if gift.get(kind) is not None)
        if kind == "special":
            expect("gift", event.get("card"), f"special:{gift[kind]}")
            self.move_special(gift[kind], player)
        elif kind == "card":
            self.give_card(player, gift[kind], event["card"])
        else:
            expect("gift", event.get(kind), gift[kind])
            if kind == "good":
                player.gain_goods([gift[kind]])
            elif kind == "token":
                player.tokens[gift[kind]] += 1
            else:
                player.points["start"] += gift[kind]

    def give_card(self, player, kind, text):
        if not player.room_for(1):
            expect("gift to a full hand", text, None)
            return
        if text is None:
            if any(is_of_kind(card, kind) for card in self.deck.cards):
                raise Foul(f"no card was given, though the deck holds one of the kind {kind}")
            return
        card = read_card(text)
        if not is_of_kind(card, kind):
            raise Foul(f"the gift {text} is not of the kind {kind}")
        remove(self.deck.cards, [card], "the deck")
        player.hand[card] += 1

    def move_special(self, name, taker):
        for player in self.players:
            player.hand.pop(("special", name), None)
        taker.hand["special", name] = 1

    def hand_in_tokens(self):
        buyers = [
            (player, courtier, name)
            for player in self.players
            for courtier in COURTIERS
            if (name := self.edition.bought_with.get(courtier)) is not None
            and (self.rules["holder_hands_in"] or ("special", name) not in player.hand)
        ]
        for player, courtier, name in buyers:
            price = self.edition.specials[name]["tokens"]
            while player.tokens[courtier] >= price:
                event = self.next_event("special")
                handed_in = (event["seat"], event["card"])
                expect("seat and special card", handed_in, (player.seat, f"special:{name}"))
                player.tokens[courtier] -= price
                self.move_special(name, player)
                if not (self.rules["holder_hands_in"] or self.rules["buyer_hands_in_all"]):
                    break  # it is the holder now

    def finish(self):
        scores = [player.score for player in self.players]
        expect("final scores", list(self.record["scores"]), scores)

        if "points" in self.record:
            points = [player.points for player in self.players]
            expect("points by source", [{"house": 0} | p for p in self.record["points"]], points)
        if "wins" in self.record:
            winners = [player.seat for player in self.players if player.score == max(scores)]
            winners = [seat for seat in self.rules["tie_break"] if seat in winners][:1] or winners
            shares = [round((player.seat in winners) / len(winners), 4) for player in self.players]
            expect("wins", [round(share, 4) for share in self.record["wins"]], shares)

    # Each legal decision is shown to one of these just before it takes effect.

    def judge_turn(self, visit, player, cards):
        """`cards` is None for a withdrawal."""

    def judge_site(self, player, prize, city, sites, built):
        """`built` lists the cities of this withdrawal's earlier palaces."""

    def judge_draft(self, player, card, on_offer):
        """`on_offer` is the display with the card still in it."""


def by_seat(values, index):
    return values[index] if index < len(values) else 0
