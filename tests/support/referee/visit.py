"""One visit: turns, plays and withdrawals."""

from collections import Counter
from functools import partial

from referee.edition import COLOURS, COURTIERS, GOODS, SYMBOLS, read_card
from referee.house import apply_house_rules, forbids, holds, make_choices, ruled_prizes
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
        self.tiles = game.bonus_tiles
        self.last_cards, self.last_city, self.last_prize = (), None, None

    def check(self):
        event = self.game.next_event("visit")
        expect("visit number", event["number"], self.number)
        cards = read_cards(event["display"])
        size = self.rules["cards_drafted"] * len(self.queue) - self.rules["display_shortfall"]
        self.blind_cards = size if self.rules["blind_draft"] else 0
        self.game.deck.draw(cards, max(size - self.blind_cards, 0), "cards in the display")
        self.display.update(cards)
        for player in self.queue:
            player.begin_visit()
        for on in ["game_starts"] * (self.number == 1) + ["visit_opens"]:
            self.happen(on, self.game.order)

        while self.queue:
            player = self.queue.pop(0)
            event = self.game.next_event("play", "withdraw")
            expect("seat to move", event["seat"], player.seat)
            if event["type"] == "play":
                self.play(player, read_cards(event["cards"]), read_cards(event.get("drawn", ())))
                self.queue.append(player)
                expect(f"score of seat {player.seat}", event["score"], player.score)
                self.happen("play", [player])
            else:
                self.withdraw(player, event)
        self.happen("visit_ends", self.game.order)
        self.game.deck.discards.update(self.display)
        self.display, self.open_prizes = Counter(), set()

    def happen(self, on, players, *, in_withdrawal=False):
        """An event's house rules, and the choices and drafts that they bring."""
        apply_house_rules(self.game, on, players)
        make_choices(self.game)
        if not in_withdrawal:
            self.make_drafts()

    def objection(self, player, cards):
        objection = player.objection(cards, holds(self.game, player, "allow", "a new colour"))
        is_forbidden = partial(forbids, self.game, player, "playing")
        if not objection and is_forbidden(partial(self.lay_down, player, cards)):
            return "a house rule forbids this play"
        return objection

    def legal_plays(self, player):
        coloured = [card for card in player.hand if card[0] in COLOURS]
        extras = [(), *((card,) for card in player.hand if card[0] not in COLOURS)]
        plays = [(card, *extra) for card in coloured for extra in extras]
        return [cards for cards in plays if not self.objection(player, cards)]

    def may_withdraw(self, player):
        is_banned = not player.played and "pass" in player.bans
        is_banned = is_banned or holds(self.game, player, "forbid", "withdrawing")
        return not is_banned or not self.legal_plays(player)

    def play(self, player, cards, drawn):
        remove(player.hand.copy(), cards, f"the hand of seat {player.seat}")
        if objection := self.objection(player, cards):
            raise Foul(objection)
        self.game.judge_turn(self, player, cards)
        self.lay_down(player, cards)
        player.draw(self.game.deck, drawn, self.edition.effect(cards, "draw"))

    def lay_down(self, player, cards):
        player.hand -= Counter(cards)
        player.played += cards
        player.bid += cards
        self.last_cards = cards
        for card in cards:
            for symbol in self.edition.symbols(card):
                player.symbols[symbol] += 1
        if not self.edition.effect(cards, "any_colour"):
            player.colour = cards[0][0]
            player.colours.add(player.colour)
        player.points["special"] += self.edition.effect(cards, "points")

    def to_beat(self, player):
        """For each prize that the player to move may win, the most that a rival still in shows."""
        return {
            prize: max((rival.symbols[prize] for rival in self.queue), default=0)
            for prize in self.open_prizes
            if player.may_win(prize)
        }

    def withdraw(self, player, event):
        if not self.may_withdraw(player):
            raise Foul(f"seat {player.seat} is banned from passing, and has a legal play")
        self.game.judge_turn(self, player, None)

        won = ruled_prizes(self.game, player, self.to_beat(player))
        self.open_prizes -= won
        player.won, player.place = won, len(self.game.players) - len(self.queue)
        player.withdrawal_score, player.by_house = event["score"], 0
        symbols, player.symbols = player.symbols, dict.fromkeys(SYMBOLS, 0)
        if "prizes" in event:
            expect("prizes", sorted(event["prizes"]), sorted(won))
        expect("province tile won", event["province_tile"], "elephant" in won)
        player.tokens.update(won.intersection(COURTIERS))

        drawn = read_cards(event["drawn"])
        self.build(player, won, event["palaces"], drawn)
        if "elephant" in won:
            player.gain_goods(self.goods)

        expect(f"score of seat {player.seat}", event["score"], player.score - player.by_house)
        player.withdrawal_score, player.symbols = None, symbols
        self.happen("withdraw", [player], in_withdrawal=True)
        self.discard(player)
        self.draw_next(player, drawn, (not player.bid) * self.rules["pass_cards"])
        blind = player.room_for(min(self.rules["cards_drafted"], self.blind_cards))
        self.blind_cards -= blind
        player.draw(self.game.deck, drawn, blind)
        player.drafts_due += self.rules["cards_drafted"]
        drafted = read_cards(event["drafted"])
        count = len(drafted)
        taken = self.make_drafts(player, drafted)
        expect("number of cards drafted", count, taken)

    def draw_next(self, player, drawn, due):
        """Take the first of a withdrawal's drawn cards off that list, and into the hand."""
        deck = self.game.deck
        count = min(player.room_for(due), deck.cards.total() + deck.discards.total())
        # Without house rules they are listed sorted, so one of the old deck may come late.
        if count == 1 and not self.rules["blind_draft"]:
            drawn.sort(key=lambda card: card not in deck.cards)
        player.draw(deck, drawn[:count], due)
        del drawn[:count]

    def build(self, player, won, palaces, drawn):
        """Place the palaces, and score them and their bonus tiles."""
        order = ("mogul", *COURTIERS) if self.rules["crown_first"] else (*COURTIERS, "mogul")
        built = {}
        for prize in order:
            if prize not in won or not player.has_palaces_left():
                continue
            cities = self.edition.cities[self.province]
            may_share = prize == "mogul" or holds(self.game, player, "allow", "a shared city")
            sites = [
                city
                for city in cities
                if (may_share or city not in self.occupied)
                and not forbids(
                    self.game, player, "building", partial(self.place, player, prize, city)
                )
            ]
            if not sites:
                continue
            if prize not in palaces:
                raise Foul(f"the {prize}'s palace was won but not built")
            city = palaces[prize]
            if city not in sites:
                raise Foul(f"the {prize}'s palace is on {city}, not on one of {sites}")
            self.game.judge_site(player, prize, city, sites, list(built.values()))

            built[prize] = city
            self.draw_next(player, drawn, int(self.place(player, prize, city) == "card"))
            self.happen("build", [player], in_withdrawal=True)
        expect("palaces built", palaces, built)

        if built:
            player.points["palaces"] += self.rules["palace_points"]
            reached = player.provinces_reached(built.values())
            player.points["connections"] += self.rules["connection_points"] * reached

    def place(self, player, prize, city):
        """Build one palace, and return the bonus tile that it takes."""
        player.cities.add(city)
        player.palaces_built += 1
        self.last_city, self.last_prize = city, prize
        if prize == "mogul":
            return None
        self.occupied.add(city)
        tile = self.tiles.pop(city, None)
        if tile in GOODS:
            player.gain_goods([tile])
        elif tile not in ("card", None):
            player.points["bonus"] += int(tile)
        return tile

    def discard(self, player):
        for card in player.played:
            if card[0] != "special":
                self.game.deck.discards[card] += 1
            elif self.edition.specials[card[1]]["returns"]:
                player.hand[card] += 1
        player.clear_played()

    def make_drafts(self, leaver=None, listed=()):
        """All that are due, first the leaver's, which its withdrawal lists. Return how many."""
        count = 0
        while due := [each for each in (leaver, *self.game.order) if each and each.drafts_due]:
            player, is_forbidden = due[0], partial(forbids, self.game, due[0], "drafting")
            on_offer = [c for c in self.display if not is_forbidden(partial(self.take, player, c))]
            if not (on_offer and player.room_for(1)):
                player.drafts_due = 0
                continue
            if player is leaver:
                count += 1
                if count > len(listed):
                    raise Foul(f"number of cards drafted: the record has only {len(listed)}")
                card = listed[count - 1]
            else:
                event = self.game.next_event("draft")
                expect("seat to draft", event["seat"], player.seat)
                (card,) = read_cards(event["drafted"])
            remove(Counter(on_offer), [card], "the display")
            self.game.judge_draft(player, card, on_offer)
            self.take(player, card)
            player.drafts_due -= 1
            self.happen("draft", [player], in_withdrawal=True)
        return count

    def take(self, player, card):
        self.display -= Counter([card])
        player.hand[card] += 1
        self.last_cards = [card]
