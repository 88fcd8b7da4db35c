"""House rules. Python itself reads their conditions, over facts worked out here."""

import re
from collections import Counter

from referee.edition import COLOURS, COURTIERS, GOODS, SYMBOLS, read_card
from referee.table import expect, remove

WORDS = {word: word for word in (*SYMBOLS, *GOODS, *COLOURS, "white", "special")}
MOST_HELD, MOST_POINTS = 100, 1000


def facts_of(game, player):
    visit = game.visit
    rivals = [each for each in game.players if each is not player]
    still_in = [each for each in visit.queue if each is not player]
    return {
        "visit": visit.number,
        "visits_left": game.edition.visits - visit.number,
        "players": len(game.players),
        "seat": player.seat,
        "turn_order": game.order.index(player) + 1,
        "score": player.score,
        "rank": 1 + sum(rival.score > player.score for rival in rivals),
        "points_behind": max(rival.score for rival in rivals) - player.score,
        "goods": lambda good: player.goods[good],
        "tile_points": player.goods_worth(visit.goods),
        "tokens": lambda courtier: player.tokens[courtier],
        "palaces": player.palaces_built,
        "cards_played": player.cards_played,
        "rivals_in": len(still_in),
        "alone": not still_in,
        "is_open": lambda prize: prize in visit.open_prizes and player.may_win(prize),
        "shown": lambda symbol: player.symbols[symbol],
        "rival_shown": lambda symbol: max((r.symbols[symbol] for r in still_in), default=0),
        "won": lambda prize: prize in player.won,
        "prizes_won": len(player.won),
        "hand_size": player.hand_size,
        "cards": player.holds,
        "longest_colour": max(map(player.holds, COLOURS)),
        "display_size": visit.display.total(),
        "deck_size": game.deck.cards.total(),
    }


def value_of(text, game, player):
    names = WORDS | facts_of(game, player) | game.edition.parameters
    return eval(re.sub(r"(?<![<>!=])=(?!=)", "==", text), names)


def apply_house_rules(game, on, players):
    for player in players:
        for number, rule in enumerate(game.edition.house_rules, 1):
            if rule["on"] != on or not value_of(rule.get("when") or "1", game, player):
                continue
            event = dict(game.next_event("house_rule"))
            due = {"type": "house_rule", "rule": number, "on": on, "seat": player.seat}
            due |= act(game, player, rule["do"], event)
            expect("house rule", event, due | {"score": player.score})


def act(game, player, do, event):
    """Do it, and return what the event must say of it."""
    if do == "start the next visit":
        game.next_starter = player
        return {"starts": True}
    if do.startswith("gain "):
        (thing,) = {*do.split()} & {*GOODS, *COURTIERS}
        held = player.goods if thing in GOODS else player.tokens
        has_room = held[thing] < MOST_HELD
        if thing in GOODS:
            player.gain_goods([thing] * has_room)
        else:
            player.tokens[thing] += has_room
        return {"good" if thing in GOODS else "token": thing if has_room else None}

    verb, text = re.fullmatch("(score|draw|take back|discard) (.*)", do).groups()
    amount = int(max(min(value_of(text, game, player), MOST_POINTS), -MOST_POINTS))
    if verb == "score":
        player.points["start"] += amount
        return {"points": amount}
    key = {"draw": "drawn", "take back": "taken_back", "discard": "discarded"}[verb]
    cards, due = [read_card(text) for text in event.get(key, ())], max(amount, 0)
    if verb == "draw":
        player.draw(game.deck, cards, due)
    elif verb == "take back":
        take_back(player, cards, due)
    else:
        expect("number of cards discarded", len(cards), min(due, player.hand_size))
        ordinary = Counter({card: n for card, n in player.hand.items() if card[0] != "special"})
        remove(ordinary, cards, f"the coloured and white cards of seat {player.seat}")
        player.hand -= Counter(cards)
        game.deck.discards.update(cards)
    return {key: event.get(key, [])}


def take_back(player, cards, due):
    ordinary = [card for card in player.played if card[0] != "special"]
    kept = len(ordinary) - player.room_for(min(due, len(ordinary)))
    expect("cards taken back", cards, ordinary[kept:])
    player.played = ordinary[:kept] + [card for card in player.played if card[0] == "special"]
    player.hand.update(cards)
