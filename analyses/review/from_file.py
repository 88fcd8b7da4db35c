"""From a typed position to the engine's: refuse the impossible, and guess what was left out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from random import Random

import numpy as np

from tajsim.analyses.review.holdings import KEYS, Holdings, likely_holdings
from tajsim.analyses.review.pieces import TypedBoard
from tajsim.analyses.review.placing_cards import Whereabouts, cards_left, place_cards
from tajsim.analyses.review.typed import TypedPosition
from tajsim.simcore.box import open_box
from tajsim.simcore.edition import Edition, Setup, Special, is_special
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.state import BETWEEN_VISITS, DRAFT, START
from tajsim.simcore.errors import InputError
from tajsim.simcore.house.program import MOST_HELD
from tajsim.simcore.moves import Move, read_move
from tajsim.simcore.position import Position
from tajsim.simcore.words import COLOURS, COURTIERS, GOODS, SYMBOLS

GUESSES = 40


def guessed_positions(
    typed: TypedPosition, edition: Edition, seed: int, where: str
) -> tuple[list[Position], list[str]]:
    """Several tables that agree with all that was typed, and what was assumed for the rest."""
    with _naming(where):
        table = _Recalled(typed, edition)
        random = Random(seed)
        positions = [table.guess(random) for _ in range(GUESSES)]
        if typed.then and len({frozenset(each.legal_moves()) for each in positions}) > 1:
            raise InputError(
                "then: the moves that are left depend on cards that chance gives or takes; "
                "type the position as it stood after these moves"
            )
        return positions, table.assumed


@contextmanager
def _naming(where: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _named(seats: Iterable[int]) -> str:
    *others, last = map(str, seats)
    return f"seats {', '.join(others)} and {last}" if others else f"seat {last}"


class _Recalled:
    def __init__(self, typed: TypedPosition, edition: Edition) -> None:
        self.typed, self.box = typed, open_box(edition, typed.players, Setup())
        self.rules = edition.rules_for(typed.players)
        self.seats = {seat: typed.of(seat) for seat in range(1, typed.players + 1)}
        self.board = TypedBoard(typed, self.box)
        self.province_tile = edition.province_tiles(typed.players)[typed.visit - 1]
        self.assumed = list(self.board.assumed)
        if self.rules.turn_order != "clockwise" and typed.players > 2:
            self.assumed.append("The order of turns follows the scores as they are now.")
        self.plays = {seat: self._turns(seat) for seat in self.seats}
        self._check_prizes()
        self._check_holdings()
        self._place_cards()
        self._settle_scores()

    def _turns(self, seat: int) -> list[tuple[str, ...]]:
        turns: list[tuple[str, ...]] = []
        for card in self.seats[seat].played:
            if card.partition(":")[0] in COLOURS:
                turns.append((card,))
            elif turns and len(turns[-1]) == 1:
                turns[-1] += (card,)
            else:
                raise InputError(
                    f"seats.{seat}.played: {card} must follow a coloured card of its own, "
                    "since it is never played alone"
                )
        return turns

    def _check_prizes(self) -> None:
        if self.seats[self.typed.seat].is_out:
            raise InputError(f"seat {self.typed.seat} is to move, so it cannot have withdrawn")
        for prize, count in Counter(p for seat in self.seats.values() for p in seat.won).items():
            if count > 1:
                raise InputError(f"the {prize} is won {count} times, but a visit has only one")
        for number, seat in self.seats.items():
            if "withdrawn" in seat.model_fields_set and seat.won and not seat.withdrawn:
                raise InputError(f"seat {number} has won a prize, so it must have withdrawn")

    def _check_holdings(self) -> None:
        """No more than the visits so far can have given, unless the edition gives more."""
        edition, visit = self.box.edition, self.typed.visit
        if edition.house_rules or self.rules.gifts:
            return
        most = dict.fromkeys(COURTIERS, visit - 1)
        for special in edition.specials.values() if self.rules.holder_hands_in else ():
            most[special.won_with] = min(visit, special.tokens) - 1
        for number, seat in self.seats.items():
            for token, count in Counter(seat.tokens).items():
                if count > (limit := most[token] + (token in seat.won)):
                    raise InputError(
                        f"seats.{number}.tokens: it cannot hold {count} {token} tokens now, "
                        f"but at most {limit}; list one that it won in this visit under won too"
                    )
        won = [prize for seat in self.seats.values() for prize in seat.won]
        tiles = edition.province_tiles(self.typed.players)[: visit - ("elephant" not in won)]
        palaces = len(COURTIERS) * (visit - 1) + sum(prize in COURTIERS for prize in won)
        limit = sum(map(len, tiles)) + min(palaces, len(edition.tiles.bonus))
        if (count := sum(len(seat.goods) for seat in self.seats.values())) > limit:
            raise InputError(f"{count} goods are listed, but at most {limit} have been won by now")

    def _place_cards(self) -> None:
        typed, mover = self.typed, self.typed.seat
        self.known, self.hands, self.unknown = {}, {}, {}
        self.played, self.discards = Counter[str](), Counter(typed.discards)
        guessed = []
        for number, seat in self.seats.items():
            specials = {f"special:{name}" for name in seat.specials}
            specials |= set(filter(is_special, (*(seat.hand or ()), *seat.known)))
            if seat.is_out:
                self.discards.update(card for card in seat.played if not is_special(card))
                for card in filter(is_special, seat.played):
                    specials = (
                        specials | {card} if self._special(card).returns else specials - {card}
                    )
            else:
                self.played.update(seat.played)
                specials -= set(seat.played)
            known = Counter(card for card in seat.known if not is_special(card))
            hand = Counter(card for card in seat.hand or known.elements() if not is_special(card))
            size = hand.total() if seat.hand is not None else seat.hand_size
            if size is None:
                size = max(self._usual_hand_size(number), hand.total())
                guessed.append(f"seat {number} holds {size}")
            self._check_hand(number, hand, known, size)
            self.known[number] = known + Counter(specials)
            self.hands[number] = hand + Counter(specials)
            self.unknown[number] = size - hand.total()

        out = sum(seat.is_out for seat in self.seats.values())
        whole = 0 if self.rules.blind_draft else self.rules.display_size(typed.players)
        self.display_size = max(whole - out * self.rules.cards_drafted, 0)
        if typed.display is not None:
            most = whole if self.rules.hand_limit else self.display_size
            if len(typed.display) > most:
                raise InputError(
                    f"the display has {len(typed.display)} cards, but with {out} of "
                    f"{typed.players} players withdrawn it holds {most}"
                )
            self.display_size = max(self.display_size, len(typed.display))
        self.display = list(typed.display or ())
        for card in filter(is_special, (*self.display, *typed.discards)):
            raise InputError(f"{card} is never in the display or among the discards")
        placed = sum(self.hands.values(), self.played + self.discards + Counter(self.display))
        self.unplaced = list(cards_left(self.box, placed.elements()).elements())
        missing = self.display_size - len(self.display)
        if (needed := sum(self.unknown.values()) + missing) > len(self.unplaced):
            raise InputError(
                f"the hands and the display need {needed} more cards, "
                f"but the box has only {len(self.unplaced)} left"
            )

        if guessed:
            self.assumed.append(f"Cards in hand: {', '.join(guessed)}.")
        if missing:
            self.assumed.append(f"{missing} of the display's cards are drawn at random.")
        if not any(self.seats[seat].known for seat in self.seats if seat != mover):
            self.assumed.append("No card of a rival's hand is known, beyond any special cards.")
        if typed.visit > 1:
            self.assumed.append("Any card that the file does not place may be in the deck.")

    def _usual_hand_size(self, number: int) -> int:
        """A starting hand's, and in the first visit what the seat's moves have made of that."""
        seat, rules = self.seats[number], self.rules
        size = rules.dealt(self.typed.players)[number - 1]
        if self.typed.visit == 1:
            size -= sum(not is_special(card) for card in seat.played)
            if seat.is_out:
                size += rules.cards_drafted + rules.pass_cards * (not seat.played and not seat.won)
        return min(size, rules.hand_limit or size)

    def _check_hand(self, number: int, hand: Counter[str], known: Counter[str], size: int) -> None:
        seat, where = self.seats[number], f"seats.{number}"
        if number == self.typed.seat and seat.hand is None:
            raise InputError(f"{where}.hand is missing: advice needs the hand of the seat to move")
        if number != self.typed.seat and seat.hand is not None:
            raise InputError(
                f"{where}.hand: seat {self.typed.seat} cannot see this hand; "
                "give its hand_size, and the cards that it is known to hold as known"
            )
        if not known <= hand:
            raise InputError(f"{where}.known: {next(iter(known - hand))} is not in its hand")
        if hand.total() > size or seat.hand_size not in (None, size):
            raise InputError(
                f"{where}: hand_size is {seat.hand_size}, but {hand.total()} are listed"
            )
        if 0 < self.rules.hand_limit < size:
            raise InputError(f"{where}: {size} cards are over the limit of {self.rules.hand_limit}")

    def _settle_scores(self) -> None:
        given = [seat.score for seat in self.seats.values() if seat.score is not None]
        level = round(sum(given) / len(given)) if given else 0
        self.scores = [level if seat.score is None else seat.score for seat in self.seats.values()]
        if unknown := [number for number, seat in self.seats.items() if seat.score is None]:
            why = ", the average of the scores given" if given else ""
            self.assumed.append(f"A score of {level} for {_named(unknown)}{why}.")
        if self.box.edition.counters:
            self.assumed.append("A counter that is not given is as it starts, or dealt at random.")
        self.has_scores = bool(given)
        for key in KEYS if self.typed.visit > 1 else ():
            if unsaid := [n for n in self.seats if self.typed.leaves_out(n, key)]:
                what = "special cards" if key == "specials" else key
                self.assumed.append(f"The {what} of {_named(unsaid)} are drawn to fit the scores.")

    def guess(self, random: Random) -> Position:
        position = Position(self.box, random.getrandbits(63), [1] * len(STREAMS))
        table = position.table
        self.board.lay_order(position, random)
        held = likely_holdings(
            self.typed, self.board, position, self.scores if self.has_scores else None, random
        )
        self._lay_holdings(position, held)  # the order of turns may go by the scores
        table.visit = self.typed.visit - 2
        steps.go_on(*position.records)
        starter = int(table.starter)
        self._lay_counters(position, random)  # they may decide which bids were legal

        unplaced = random.sample(self.unplaced, len(self.unplaced))
        display = self.display + [
            unplaced.pop() for _ in range(len(self.display), self.display_size)
        ]
        hands, known = [], []
        for seat in self.seats:
            specials = Counter(f"special:{name}" for name in held[seat].specials)
            drawn = Counter(unplaced.pop() for _ in range(self.unknown[seat]))
            hands.append(self.hands[seat] + specials + drawn)
            known.append(self.known[seat] + specials)
        self._lay_bids(position, random)
        self._check_turns(starter)
        cards = Whereabouts(hands, known, display, self.played, self.discards)
        place_cards(position, cards, random)
        self._lay_holdings(position, held)  # again: gifts and played cards are counted in them
        self.board.lay_pieces(position, {n: each.palaces for n, each in held.items()}, random)
        self._lay_counters(position, random)
        steps.give_turn(*position.records, self.typed.seat - 1)
        self._go_further(position)
        return position

    def _lay_holdings(self, position: Position, held: dict[int, Holdings]) -> None:
        table = position.table
        for index, seat in enumerate(self.seats.values()):
            table.points[index] = 0
            table.score[index] = table.points[index, START] = self.scores[index]
            # What it won in this visit is its own, whether or not it is listed again.
            tile = self.province_tile if "elephant" in seat.won else ()
            goods = (Counter(seat.goods) | Counter(tile)) + Counter(held[index + 1].goods)
            tokens = (Counter(seat.tokens) | Counter(seat.won)) + Counter(held[index + 1].tokens)
            table.goods[index] = [min(goods[good], MOST_HELD) for good in GOODS]
            table.tokens[index] = [min(tokens[each], MOST_HELD) for each in COURTIERS]

    def _lay_counters(self, position: Position, random: Random) -> None:
        """One that is left out is as it starts, or is dealt from what the others leave."""
        counters = self.box.edition.counters
        given = {None: self.typed.counters} | {n - 1: s.counters for n, s in self.seats.items()}
        left = {name: Counter(counter.deal) for name, counter in counters.items()}
        for seat, values in given.items():
            position.set_counters(seat, values)
            for name, value in values.items():
                if counters[name].secret and seat != self.typed.seat - 1:
                    raise InputError(
                        f"seat {self.typed.seat} cannot know this {name}: it is secret"
                    )
                left[name][value] -= 1
        for seat, values in given.items():
            for name in [n for n in position.counters(seat, secret=True) if n not in values]:
                value = random.choice(list(left[name].elements()) or [counters[name].start])
                left[name][value] -= 1
                position.set_counters(seat, {name: value})

    def _lay_bids(self, position: Position, random: Random) -> None:
        """The engine plays the cards, so that it is the judge of their colours."""
        table, nothing = position.table, [Counter[str]() for _ in self.seats]
        for number, seat in self.seats.items():
            index = number - 1
            for cards in self.plays[number]:
                hands = [*nothing[:index], Counter(cards), *nothing[number:]]
                place_cards(position, Whereabouts(hands, hands, [], Counter(), Counter()), random)
                steps.give_turn(*position.records, index)
                if Move("play", cards) not in position.legal_moves():
                    raise InputError(
                        f"seats.{number}.played: {' with '.join(cards)} could not be played: "
                        "a seat keeps to one colour in a visit, and to its edition's bans"
                    )
                position.apply(Move("play", cards))
            if seat.is_out:
                table.shown[index] = table.played_count[index] = table.specials_played[index] = 0
                table.staying &= ~(1 << index)
                table.withdrawn_count += 1
                table.place[index] = table.withdrawn_count
                table.won[index] = sum(1 << SYMBOLS.index(prize) for prize in seat.won)
                table.open_prizes &= ~int(table.won[index])
                table.blind_cards = max(table.blind_cards - self.rules.cards_drafted, 0)
        holders = {card: n - 1 for n, seat in self.seats.items() for card in seat.played}
        for card in filter(is_special, self.played):
            table.holder[COURTIERS.index(self._special(card).won_with)] = holders[card]

    def _special(self, card: str) -> Special:
        self.box.card(card)  # refuses one that the edition lacks
        return self.box.edition.specials[card.removeprefix("special:")]

    def _check_turns(self, starter: int) -> None:
        """Those still in have had the mover's number of turns, or one more if they go before it."""
        typed, rules = self.typed, self.rules
        by_score = rules.turn_order != "clockwise" or rules.start_player != "rotate"
        order = np.roll(list(self.seats), -starter).tolist()
        own = len(self.plays[typed.seat])
        for place, seat in enumerate(order):
            had, due = len(self.plays[seat]), own + (place < order.index(typed.seat))
            # Such an order rests on scores at the visit's opening, which are not typed.
            loose = by_score or self.box.edition.house_rules
            if self.seats[seat].is_out or had in ((own, own + 1) if loose else (due,)):
                continue
            opener = "" if loose else f"seat {starter + 1} starts visit {typed.visit}, and "
            raise InputError(
                f"{opener}seat {typed.seat} is to move after {own} turns, so seat {seat} cannot "
                f"have had {had}; list its cards as played, or give it withdrawn = true"
            )

    def _go_further(self, position: Position) -> None:
        """The mover's own next moves, which lead to a choice of city or card."""
        table = position.table
        for text in self.typed.then:
            with _naming("then"):
                move = read_move(text)
                if move.action == "build":
                    move = Move("build", city=self.board.city(move.city or ""))
                position.apply(move)
                if table.phase == BETWEEN_VISITS or table.seat != self.typed.seat - 1:
                    raise InputError(f"after {move}, seat {self.typed.seat} has nothing to decide")
                if table.phase == DRAFT and len(self.display) < self.display_size:
                    raise InputError(f"a draft needs all {self.display_size} cards of the display")
