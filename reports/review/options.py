"""What each legal move would win, from the view of the seat that decides."""

from collections import Counter
from typing import Any

from tajsim.reports.replay.scoring import banned_prizes, chain_from, contest
from tajsim.reports.replay.story import card_name, house_effect
from tajsim.reports.wording import counted, listed
from tajsim.simcore.box import members
from tajsim.simcore.dry_run import house_events, site_points, tile_points
from tajsim.simcore.edition import is_special
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.symbols import pack
from tajsim.simcore.moves import Move
from tajsim.simcore.position import Position, view_of
from tajsim.simcore.words import SYMBOLS


def move_name(move: Move) -> str:
    """Such as "play red monk+elephant with white mogul"."""
    if move.action == "build":
        return f"build on {move.city}"
    if move.action == "choose":
        return f"choose option {move.option}"
    return f"{move.action} {' with '.join(map(card_name, move.cards))}".strip()


class Outlook:
    """It reads the seat's view alone, so no word of it can rest on a hidden card."""

    def __init__(self, position: Position) -> None:
        self.seat, self._position = int(position.table.seat) + 1, position
        self.view, self.edition = view_of(position, self.seat - 1), position.box.edition
        self.rules = self.edition.rules_for(position.box.players)
        self.seats = dict(enumerate(self.view["seats"], 1))
        self.own = self.seats[self.seat]
        self.bids = {
            n: Counter(each["symbols"]) for n, each in self.seats.items() if each["staying"]
        }
        barred = banned_prizes(self.rules, self.seat)
        self.prizes = [prize for prize in self.view["open_prizes"] if prize not in barred]

    def symbols(self, cards: list[str] | tuple[str, ...]) -> Counter[str]:
        return Counter(symbol for card in cards for symbol in self.edition.symbols_on(card))

    def bids_after(self, move: Move) -> dict[int, Counter[str]]:
        return self.bids | {self.seat: self.bids[self.seat] + self.symbols(move.cards)}

    def leads(self, move: Move) -> list[str]:
        """The prizes that the seat would win if it withdrew with this move's cards on the table."""
        after = self._position.copy()
        after.table.shown[self.seat - 1] += pack(self.symbols(move.cards).elements())
        steps.give_turn(*after.records, self.seat - 1)
        return [SYMBOLS[prize] for prize in members(steps.prizes_led(after.rules, after.table))]

    def prize_names(self, prizes: list[str]) -> str:
        points = tile_points(self._position.rules, self._position.table)
        names = {"elephant": f"elephant ({counted(points, 'point')})"}
        return "the " + listed(
            [names.get(prize, prize) for prize in sorted(prizes, key=SYMBOLS.index)]
        )

    def note(self, move: Move) -> str:
        """What the move would win, and what house rules would then do, in a few words."""
        return "; ".join([self._by_the_rules(move), *self._by_house_rules(move)])

    def _by_house_rules(self, move: Move) -> list[str]:
        guesses = [
            [(each["rule"], house_effect(each, self.edition, names_cards=False)) for each in events]
            for events in house_events(self._position, move)
        ]
        deeds = []
        for rule in sorted({rule for guess in guesses for rule, _ in guess}):
            outcomes = Counter(
                listed(effects)
                for guess in guesses
                if (effects := [effect for number, effect in guess if number == rule])
            )
            ((words, times),) = outcomes.most_common(1)
            words = words.replace(f"seat {self.seat} ", "").replace(" is now ", " becomes ")
            doubt = "" if times == len(guesses) else "perhaps "
            deeds.append(f"{doubt}{words} (house rule {rule})")
        return deeds

    def _by_the_rules(self, move: Move) -> str:
        if move.action == "build":
            return self._building(move)
        if move.option:
            return str(self.view["options"][move.option - 1])
        if move.action == "draft":
            group = move.cards[0].partition(":")[0]
            return f"makes {counted(self.held(group) + 1, f'{group} card')}"
        return self._playing(move) if move.cards else self._withdrawing(move)

    def held(self, group: str) -> int:
        return sum(card.startswith(f"{group}:") for card in self.view["hand"])

    def _withdrawing(self, move: Move) -> str:
        if prizes := self.leads(move):
            return f"wins {self.prize_names(prizes)}"
        if self.own["played"] or not self.rules.pass_cards:
            return "wins nothing"
        if 0 < self.rules.hand_limit <= self.own["hand_size"]:
            return "passes, with no room for a card"
        return f"passes, and draws {counted(self.rules.pass_cards, 'card')}"

    def _playing(self, move: Move) -> str:
        bids, leads = self.bids_after(move), self.leads(move)
        contests = {prize: contest(bids, self.seat, prize) for prize in self.prizes}
        tied = [prize for prize, each in contests.items() if each.own == each.most > 0]
        tied = [prize for prize in tied if prize not in leads]
        parts = [f"leads for {self.prize_names(leads)}"] if leads else []
        parts += [f"ties for the {listed(tied)}"] if tied else []
        parts = parts or ["leads for nothing"]
        if is_special(move.cards[-1]):
            special = self.edition.specials[move.cards[-1].removeprefix("special:")]
            parts += [f"scores {special.points}"] * bool(special.points)
            parts += [f"draws {special.draw}"] * bool(special.draw)
        return "; ".join(parts)

    def site(self, city: str) -> tuple[int, list[str]]:
        """The points that a palace there adds to this withdrawal, and what it gains."""
        board, province, palaces = self.edition.board, self.view["province"], self.own["palaces"]
        before, after = (chain_from(board, province, each) for each in (palaces, [*palaces, city]))
        reached = [each for each in after.provinces if each not in before.provinces]
        gains = [f"joins {listed(reached)}"] if reached else []
        tile = None if self.view["building"] == "mogul" else self.view["bonus_tiles"].get(city)
        if tile:
            gains.append("takes the " + ("Taj Mahal" if city == board.capital else f"{tile} tile"))
        return site_points(self._position, city), gains

    def _building(self, move: Move) -> str:
        points, gains = self.site(move.city or "")
        return "; ".join([f"scores {points}", *gains])

    def question(self) -> str:
        view = self.view
        if view["decision"] == "build":
            whose = "crown" if view["building"] == "mogul" else f"{view['building']}'s"
            return f"build the {whose} palace"
        if view["decision"] == "choose":
            return f"choose, by house rule {view['choosing']}"
        if view["decision"] == "draft":
            return f"draft {counted(view['to_draft'], 'card')}"
        return "play or withdraw"

    def option(self, move: Move) -> dict[str, Any]:
        """A move as the page offers it."""
        return {
            "move": str(move),
            "action": move.action,
            "cards": move.cards,
            "city": move.city,
            "option": move.option,
            "name": move_name(move),
            "note": self.note(move),
        }
