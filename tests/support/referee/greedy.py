"""The yardstick strategy `greedy`, as a judge of decisions: any of its tied best may be taken."""

from referee.edition import GOODS, name_cards
from referee.game import Game
from referee.table import Foul


class GreedyGame(Game):
    def __init__(self, record, seats):
        super().__init__(record)
        self.greedy_seats = set(seats)

    def judge_turn(self, visit, player, cards):
        if player.seat not in self.greedy_seats:
            return
        prizes = [
            (prize, most, player.goods_worth(visit.goods) if prize == "elephant" else 3)
            for prize, most in visit.to_beat(player).items()
        ]

        def worth(added):
            symbols = [symbol for card in added for symbol in self.edition.symbols(card)]
            return sum(
                value
                for prize, most, value in prizes
                if player.symbols[prize] + symbols.count(prize) > most
            )

        def value(play):
            spent = sum(group != "special" for group, _ in play)
            return worth(play) - 1.5 * spent + self.edition.effect(play, "points")

        best = max(visit.legal_plays(player), key=value, default=None)
        withdrawing = worth(()) + (0 if player.played else 1)
        if best is None or (visit.may_withdraw(player) and withdrawing >= value(best)):
            if cards is not None:
                raise Foul(f"greedy withdraws for {withdrawing}; this play is {value(cards)}")
        elif cards is None or value(cards) < value(best):
            taken = withdrawing if cards is None else value(cards)
            raise Foul(f"greedy plays {name_cards(best)} for {value(best)}; this move is {taken}")

    def judge_site(self, player, prize, city, sites, built):
        if player.seat not in self.greedy_seats:
            return

        def value(site):
            points = self.rules["connection_points"] * player.provinces_reached([*built, site])
            tile = self.bonus_tiles.get(site)
            if prize == "mogul" or tile is None:
                return points
            if tile in GOODS:
                return points + player.goods_worth([tile])
            return points + (1 if tile == "card" else int(tile))

        best = max(sites, key=value)
        if value(city) < value(best):
            raise Foul(f"greedy builds on {best} for {value(best)}; {city} is {value(city)}")

    def judge_draft(self, player, card, on_offer):
        if player.seat not in self.greedy_seats:
            return

        def value(offered):
            return (True, 0) if offered[0] == "white" else (False, player.holds(offered[0]))

        best = max(on_offer, key=value)
        if value(card) < value(best):
            raise Foul(f"greedy drafts {name_cards([best])} before {name_cards([card])}")
