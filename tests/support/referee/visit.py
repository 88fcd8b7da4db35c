"""One visit: turns, plays and withdrawals."""

from collections import Counter

from referee.edition import COURTIERS, GOODS, SYMBOLS, read_card
from referee.house import apply_house_rules
from referee.table import Foul, expect, remove


def read_cards(texts):
    return [read_card(text) for text in texts]


class Visit:
    def __init__(self, game, number):
        self.game = game
        self.edition = game.edition
        self.rules = game.edition.rules
        self.number = number
        self.province = game.province_order[number - 1]
        self.goods = game.edition.province_tiles[number - 1]
        self.queue = list(game.order)
        self.open_prizes = set(SYMBOLS)
        self.occupied = set()  # by a courtier's palace; the crown palace blocks nobody
        self.display = Counter()

    def check(self):
        event = self.game.next_event("visit")
        expect("visit number", event["number"], self.number)
        cards = read_cards(event["display"])
        size = self.rules["cards_drafted"] * len(self.queue) - self.rules["display_shortfall"]
        self.blind_cards = size if self.rules["blind_draft"] else 0
        self.game.deck.draw(cards, max(size - self.blind_cards, 0), "cards in the display")
        self.display.update(cards)
        for player in self.queue:
            player.cards_played, player.won = 0, set()
        apply_house_rules(self.game, "visit_opens", self.game.order)

        while self.queue:
            player = self.queue.pop(0)
            event = self.game.next_event("play", "withdraw")
            expect("seat to move", event["seat"], player.seat)
            if event["type"] == "play":
                self.play(player, read_cards(event["cards"]), read_cards(event.get("drawn", ())))
                self.queue.append(player)
                self.after(player, event)
            else:
                self.withdraw(player, event)
        apply_house_rules(self.game, "visit_ends", self.game.order)
        self.game.deck.discards.update(self.display)
        self.display, self.open_prizes = Counter(), set()

    def after(self, player, event):
        """The event's score is from before the house rules that it sets off."""
        expect(f"score of seat {player.seat}", event["score"], player.score)
        apply_house_rules(self.game, event["type"], [player])

    def play(self, player, cards, drawn):
        hand_after = player.hand.copy()
        remove(hand_after, cards, f"the hand of seat {player.seat}")
        if objection := player.objection(cards):
            raise Foul(objection)
        self.game.judge_turn(self, player, cards)

        player.hand = hand_after
        player.played += cards
        player.cards_played += len(cards)
        for card in cards:
            for symbol in self.edition.symbols(card):
                player.symbols[symbol] += 1
        if not self.edition.effect(cards, "any_colour"):
            player.colour = cards[0][0]
        player.points["special"] += self.edition.effect(cards, "points")
        player.draw(self.game.deck, drawn, self.edition.effect(cards, "draw"))

    def to_beat(self, player):
        """For each prize that the player to move may win, the most that a rival still in shows."""
        return {
            prize: max((rival.symbols[prize] for rival in self.queue), default=0)
            for prize in self.open_prizes
            if player.may_win(prize)
        }

    def withdraw(self, player, event):
        if not player.may_withdraw():
            raise Foul(f"seat {player.seat} is banned from passing, and has a legal play")
        self.game.judge_turn(self, player, None)

        won = {p for p, most in self.to_beat(player).items() if player.symbols[p] > most}
        self.open_prizes -= won
        player.won = won
        if "prizes" in event:
            expect("prizes", sorted(event["prizes"]), sorted(won))
        expect("province tile won", event["province_tile"], "elephant" in won)
        player.tokens.update(won.intersection(COURTIERS))

        tiles = self.build(player, won, event["palaces"])
        if "elephant" in won:
            player.gain_goods(self.goods)

        drawn = read_cards(event["drawn"])
        self.draw_next(player, drawn, tiles.count("card"))
        self.after(player, event)
        self.discard(player)
        self.draw_next(player, drawn, (not player.cards_played) * self.rules["pass_cards"])
        blind = player.room_for(min(self.rules["cards_drafted"], self.blind_cards))
        self.blind_cards -= blind
        player.draw(self.game.deck, drawn, blind)
        self.draft(player, read_cards(event["drafted"]))

    def draw_next(self, player, drawn, due):
        """Take the first of a withdrawal's drawn cards off that list, and into the hand."""
        deck = self.game.deck
        count = min(player.room_for(due), deck.cards.total() + deck.discards.total())
        player.draw(deck, drawn[:count], due)
        del drawn[:count]

    def build(self, player, won, palaces):
        """Place the palaces, score them and their bonus tiles, and return the tiles."""
        order = ("mogul", *COURTIERS) if self.rules["crown_first"] else (*COURTIERS, "mogul")
        built, tiles = {}, []
        for prize in order:
            if prize not in won or not player.has_palaces_left():
                continue
            cities = self.edition.cities[self.province]
            sites = [city for city in cities if prize == "mogul" or city not in self.occupied]
            if not sites:
                continue
            if prize not in palaces:
                raise Foul(f"the {prize}'s palace was won but not built")
            city = palaces[prize]
            if city not in sites:
                raise Foul(f"the {prize}'s palace is on {city}, not on one of {sites}")
            self.game.judge_site(player, prize, city, sites, list(built.values()))

            built[prize] = city
            player.cities.add(city)
            player.palaces_built += 1
            if prize != "mogul":
                self.occupied.add(city)
                if city in self.game.bonus_tiles:
                    tiles.append(self.take_bonus_tile(player, city))
        expect("palaces built", palaces, built)

        if built:
            player.points["palaces"] += self.rules["palace_points"]
            reached = player.provinces_reached(built.values())
            player.points["connections"] += self.rules["connection_points"] * reached
        return tiles

    def take_bonus_tile(self, player, city):
        tile = self.game.bonus_tiles.pop(city)
        if tile in GOODS:
            player.gain_goods([tile])
        elif tile != "card":
            player.points["bonus"] += int(tile)
        return tile

    def discard(self, player):
        for card in player.played:
            if card[0] != "special":
                self.game.deck.discards[card] += 1
            elif self.edition.specials[card[1]]["returns"]:
                player.hand[card] += 1
        player.clear_played()

    def draft(self, player, cards):
        due = player.room_for(min(self.rules["cards_drafted"], self.display.total()))
        expect("number of cards drafted", len(cards), due)
        for card in cards:
            on_offer = list(self.display)
            remove(self.display, [card], "the display")
            self.game.judge_draft(player, card, on_offer)
            player.hand[card] += 1
