"""House rules. Python itself reads their conditions, over facts worked out here."""

import ast
import copy
import re
from collections import Counter
from contextlib import contextmanager
from functools import cache

from referee.edition import COLOURS, GOODS, SYMBOLS, read_card
from referee.table import Foul, expect, remove

WORDS = {word: word for word in (*SYMBOLS, *GOODS, *COLOURS, "white", "special")}
MOST_HELD, MOST_POINTS = 100, 1000
FOR_EVERY_SEAT = ("game_starts", "visit_opens", "visit_ends", "game_ends")
OF_THE_TABLE = {"visit", "visits_left", "players", "display_size", "deck_size", "is_open"}
TARGET = "the leader|the last player|(?:each player|each rival|the next rival|the previous rival)"
TARGET += "(?: with .+?)?"


def facts_of(game, player):
    visit, edition = game.visit, game.edition
    rivals = [each for each in game.players if each is not player]
    still_in = [each for each in visit.queue if each is not player]
    near = edition.neighbours.get(visit.last_city, set())
    return {
        "visit": visit.number,
        "visits_left": edition.visits - visit.number,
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
        "palaces_here": len(player.cities & set(edition.cities[visit.province])),
        "provinces_built": len({edition.province_of[city] for city in player.cities}),
        "network": lambda: max(
            (player.provinces_reached([c]) + 1 for c in player.cities), default=0
        ),
        "cards_played": len(player.bid),
        "played": lambda group: sum(card[0] == group for card in player.bid),
        "colours_played": len(player.colours),
        "rivals_in_colour": sum(bool(rival.colours & player.colours) for rival in still_in),
        "withdrawal_order": player.place,
        "rivals_in": len(still_in),
        "alone": not still_in,
        "is_open": lambda prize: prize in visit.open_prizes and player.may_win(prize),
        "shown": lambda symbol: player.symbols[symbol],
        "rival_shown": lambda symbol: max(rival.symbols[symbol] for rival in rivals),
        "bid": player.bid_for,
        "rival_bid": lambda symbol: max(rival.bid_for(symbol) for rival in rivals),
        "won": lambda prize: prize in player.won,
        "prizes_won": len(player.won),
        "hand_size": player.hand_size,
        "cards": player.holds,
        "longest_colour": max(map(player.holds, COLOURS)),
        "display_size": visit.display.total(),
        "deck_size": game.deck.cards.total(),
        "card_is": lambda group: any(card[0] == group for card in visit.last_cards),
        "card_shows": lambda name: sum(edition.symbols(c).count(name) for c in visit.last_cards),
        "built_for": lambda prize: prize == visit.last_prize,
        "on_fortress": visit.last_city in (*edition.fortresses, edition.capital),
        "own_neighbours": len(near & player.cities),
        "rival_neighbours": sum(any(city in rival.cities for rival in rivals) for city in near),
    }


@cache
def as_python(text):
    """What is read for other seats is put in quotes."""

    class Quoting(ast.NodeTransformer):
        def visit_Call(self, call):
            if call.func.id in ("most", "least", "total", "my"):
                call.args = [ast.Constant(ast.unparse(call.args[0]))]
            return self.generic_visit(call)

    text = re.sub(r"(?<![<>!=])=(?!=)", "==", text).replace("largest_network", "network()")
    return compile(ast.unparse(Quoting().visit(ast.parse(text))), "rule", "eval")


def value_of(text, game, player, me=None, **more):
    def of_all(inner):
        return [value_of(inner, game, each, me or player, **more) for each in game.players]

    dealt = {name: name for each in game.edition.counters.values() for name in each.get("deal", ())}
    names = WORDS | dealt | facts_of(game, player) | game.counters | player.counters | more
    names |= {"most": lambda inner: max(of_all(inner)), "least": lambda inner: min(of_all(inner))}
    names["total"] = lambda inner: sum(of_all(inner))
    names["my"] = lambda inner: value_of(inner, game, me or player, **more)
    return eval(as_python(text or "1"), {}, names | game.edition.parameters)


def holds(game, player, key, what, **more):
    """Whether a rule that has `key = what` holds for the player."""
    rules = (rule for rule in game.edition.house_rules if rule.get(key) == what)
    return any(value_of(rule.get("when"), game, player, **more) for rule in rules)


@contextmanager
def supposing(player, visit):
    """Whatever is done to these two is then undone."""
    kept = [(each, dict(vars(each))) for each in (player, visit)]
    for each, fields in kept:
        for name, value in fields.items():
            if isinstance(value, dict | set | list):
                setattr(each, name, copy.copy(value))
    try:
        yield
    finally:
        for each, fields in kept:
            vars(each).update(fields)


def forbids(game, player, what, make):
    """Whether rules forbid the move that `make` makes."""
    if not any(rule.get("forbid") == what for rule in game.edition.house_rules):
        return False
    with supposing(player, game.visit):
        make()
        return holds(game, player, "forbid", what)


def ruled_prizes(game, player, to_beat):
    """The prizes that the player wins, after the rules about winning."""

    def is_ruled(key, prize):
        is_tie = player.symbols[prize] == to_beat[prize] > 0
        forms = ("winning ", *["winning a tie for "] * is_tie)
        whats = (form + each for form in forms for each in (f"the {prize}", "any prize"))
        return any(holds(game, player, key, what, prize=prize) for what in whats)

    won = {p for p, most in to_beat.items() if player.symbols[p] > most or is_ruled("allow", p)}
    return {prize for prize in won if not is_ruled("forbid", prize)}


def is_about_the_table(game, rule):
    def names_a_seat(text):
        outside = re.sub(r"(most|least|total)\((?:[^()]|\([^()]*\))*\)", "", text)
        own = {*facts_of(game, game.players[0]), "largest_network", *game.players[0].counters}
        return "my(" in text or bool(set(re.findall(r"\w+", outside)) & own - OF_THE_TABLE)

    def is_for_all(do):
        if do.startswith(("the leader", "the last player", "each player")):
            return "my(" not in do
        counted = re.fullmatch(r"(?:add|subtract) (.*) (?:to|from) (\w+)|set (\w+) to (.*)", do)
        is_shared = counted and (counted[2] or counted[3]) in game.counters
        return is_shared and not names_a_seat(counted[1] or counted[4])

    if rule["on"] not in FOR_EVERY_SEAT or rule.get("choose") or names_a_seat(rule.get("when", "")):
        return False
    return all(map(is_for_all, rule["do"].split("; ")))


def apply_house_rules(game, on, players):
    groups = [[each] for each in players] if game.rules["house_rules_in_turn"] else [players]
    for group in groups:
        for number, rule in enumerate(game.edition.house_rules, 1):
            if rule.get("on") != on:
                continue
            asked = group
            if is_about_the_table(game, rule):
                asked = [each for each in group if each is players[0]]
            actors = [each for each in asked if value_of(rule.get("when"), game, each)]
            carry_out(game, number, rule.get("do") or "nothing", actors)
            for actor in actors if rule.get("choose") else ():
                actor.choices.append(number)


def make_choices(game):
    for player in game.order:
        while player.choices:
            number = min(player.choices)
            player.choices.remove(number)
            event = game.next_event("choice")
            expect("chooser and rule", (event["seat"], event["rule"]), (player.seat, number))
            options = game.edition.house_rules[number - 1]["choose"]
            affordable = [each for each in options if can_afford(game, player, each)] or options
            if options[event["option"] - 1] not in affordable:
                raise Foul(f"seat {player.seat} cannot afford option {event['option']}")
            carry_out(game, number, options[event["option"] - 1], [player])


def can_afford(game, player, option):
    cards = 0
    for do in option.split("; ") if option != "nothing" else ():
        for doer, verb, amount, _ in read_action(game, player, do):
            if doer is player and verb in ("discard", "give cards"):
                cards += amount
            if doer is player and verb == "lose token" and not player.tokens[amount]:
                return False
    return cards <= player.hand_size


def carry_out(game, number, actions, actors):
    for do in actions.split("; ") if actions != "nothing" else ():
        deeds = [deed for actor in actors for deed in read_action(game, actor, do)]
        held = {
            each: Counter({c: n for c, n in each.hand.items() if c[0] != "special"})
            for each in game.players
        }
        for doer, verb, amount, other in deeds:
            event, before = dict(game.next_event("house_rule")), [p.score for p in game.players]
            on = game.edition.house_rules[number - 1]["on"]
            due = {"type": "house_rule", "rule": number, "on": on, "seat": doer.seat}
            due |= act(game, doer, verb, amount, other, event, held)
            for each, score in zip(game.players, before, strict=True):
                each.by_house += each.score - score
            expect("house rule", event, due | {"score": doer.listed_score})


def targets(game, actor, words, is_other_party):
    whom, _, condition = words.partition(" with ")
    scores = [each.score for each in game.players]
    extreme = {"the leader": max(scores), "the last player": min(scores)}.get(whom)
    around = game.clockwise(actor.seat)
    if "rival" in whom:
        around = around[:0:-1] if "previous" in whom else around[1:]
    found = [
        p for p in around if extreme in (None, p.score) and value_of(condition, game, p, actor)
    ]
    if whom.endswith(("next rival", "previous rival")) or (is_other_party and extreme is not None):
        found = found[:1]
    return [p for p in game.players if p in found and not (is_other_party and p is actor)]


def read_action(game, actor, do):
    """What it comes to: for each deed who does it, the verb, the amount, and whom or what with."""

    def number(text, player):
        return int(max(min(value_of(text, game, player, actor), MOST_POINTS), -MOST_POINTS))

    if found := re.fullmatch(
        f"(pay|give|take) (.+?)(?: (point|card)s?)? (?:to|from) ({TARGET})", do
    ):
        verb, others = f"{found[1]} {found[3] or 'point'}s", targets(game, actor, found[4], True)
        return [(actor, verb, number(found[2], actor), other) for other in others]
    doers = [actor]
    if found := re.fullmatch(rf"({TARGET}) (score|lose|draw|draft|discard|gain|add)s (.*)", do):
        doers, do = targets(game, actor, found[1], False), f"{found[2]} {found[3]}"
    if do == "start the next visit":
        return [(each, "start", 0, None) for each in doers]
    if found := re.fullmatch(r"(gain|lose) a (\w+) token", do):
        return [(each, f"{found[1]} token", found[2], None) for each in doers]
    if do.startswith("gain "):
        return [(each, "gain", do.split()[1], None) for each in doers]
    if found := re.fullmatch(r"set (\w+) to (.*)", do):
        is_name = found[2] in game.edition.counters[found[1]].get("deal", ())
        return [(p, "set", found[2] if is_name else number(found[2], p), found[1]) for p in doers]
    if found := re.fullmatch(r"(add|subtract) (.*) (?:to|from) (\w+)", do):
        return [(each, found[1], number(found[2], each), found[3]) for each in doers]
    verb, text = re.fullmatch("(score|lose|draw|draft|take back|discard) (.*)", do).groups()
    return [(each, verb, number(text, each), None) for each in doers]


def act(game, player, verb, amount, other, event, held):
    """Do it, and return what the event must say of it."""
    source = "start" if game.rules["house_points_as_start"] else "house"
    if verb == "start":
        game.next_starter = player
        return {"starts": True}
    if verb == "gain":
        has_room = player.goods[amount] < MOST_HELD
        player.gain_goods([amount] * has_room)
        return {"good": amount if has_room else None}
    if verb.endswith("token"):
        count, gains = player.tokens[amount], verb == "gain token"
        player.tokens[amount] = min(count + 1, MOST_HELD) if gains else max(count - 1, 0)
        return {
            "token" if gains else "token_lost": amount if player.tokens[amount] != count else None
        }
    if verb in ("set", "add", "subtract"):
        counters = game.counters if other in game.counters else player.counters
        if verb != "set":
            amount = counters[other] + (amount if verb == "add" else -amount)
            amount = max(min(amount, MOST_POINTS), -MOST_POINTS)
        counters[other] = amount
        return {"counter": other, "value": amount}
    count = max(amount, 0)
    if verb in ("score", "lose"):
        player.points[source] += amount if verb == "score" else -count
        return {"points": amount if verb == "score" else -count}
    if verb.endswith("points"):
        gain = count if verb == "take points" else -count
        player.points[source] += gain
        other.points[source] -= gain
        return {"points": gain, "rival": other.seat}
    if verb == "draft":
        player.drafts_due += count
        return {"drafts": count}

    keys = {"draw": "drawn", "take back": "taken_back", "discard": "discarded"}
    key = (keys | {"give cards": "given", "take cards": "taken"})[verb]
    cards = [read_card(text) for text in event.get(key, ())]
    if verb == "draw":
        player.draw(game.deck, cards, count)
    elif verb == "take back":
        take_back(player, cards, count)
    else:
        giver, taker = (other, player) if verb == "take cards" else (player, other)
        count = min(count, held[giver].total())
        expect("number of cards", len(cards), taker.room_for(count) if taker else count)
        remove(held[giver], cards, f"the coloured and white cards of seat {giver.seat}")
        giver.hand -= Counter(cards)
        (taker.hand if taker else game.deck.discards).update(cards)
    return {key: event.get(key, [])} | ({"rival": other.seat} if other else {})


def take_back(player, cards, due):
    ordinary = [card for card in player.played if card[0] != "special"]
    kept = len(ordinary) - player.room_for(min(due, len(ordinary)))
    expect("cards taken back", cards, ordinary[kept:])
    player.played = ordinary[:kept] + [card for card in player.played if card[0] == "special"]
    player.hand.update(cards)
