"""The referee checks every move and score of the engine's games, and the stored rows match them."""

import random
from collections import Counter

import pytest
from house_rules import EXAMPLES, any_rule, with_rules
from hypothesis import given, settings, strategies as st
from odd_editions import EXTREMES, editions
from playing import arm_of, play, record
from referee import Foul, check_greedy
from referee.game import Game as Referee

import tajsim
from tajsim.simcore.words import ALL_SOURCES, COLOURS, EVENTS


def mixed(players, edition=None):
    """Rotations put each strategy in each seat."""
    return arm_of((["greedy@1", "random@1"] * 3)[:players], edition, rotate=True)


def referee(arm, deals, seed):
    games = play(arm, deals, seed)
    for number, scores, wins in zip(games.numbers, games["score"], games["win"], strict=True):
        game = record(arm, int(number), seed)
        names = enumerate(game["strategies"], 1)
        check_greedy(game, [seat for seat, name in names if name.startswith("greedy")])
        assert (game["scores"], game["wins"]) == (scores.tolist(), (wins / 60).tolist())


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_standard_games(players):
    for strategy in ("random@1", "greedy@1"):
        referee(arm_of([strategy] * players), 50, seed=players)
    referee(mixed(players), 100 // players, seed=players)


@pytest.mark.parametrize("players", [3, 4, 5])
@pytest.mark.parametrize("name", EXTREMES)
def test_games_at_the_limits(name, players):
    referee(
        mixed(players, EXTREMES[name]), 2 if name in ("largest", "most of everything") else 6, 1
    )


@pytest.mark.slow
@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(editions(), st.integers(2, 5), st.integers(0, 2**63 - 1))
def test_games_of_any_edition(edition, players, seed):
    referee(mixed(players, edition), 2, seed)


DESIGNERS_KEYS = [("visits", 9), ("visits", 1), ("hand_limit", 7), ("hand_limit", 2)]
DESIGNERS_KEYS += [("turn_order", "trailing"), ("turn_order", "leading"), ("blind_draft", True)]


@pytest.mark.parametrize(("key", "value"), DESIGNERS_KEYS)
def test_each_of_a_designers_keys_alone(key, value):
    for players in (2, 5):
        arm = mixed(players, {"extends": "standard", "rules": {key: value}})
        referee(arm, 2, seed=players)
    game = record(arm)
    del game["edition"]["rules"]
    with pytest.raises(Foul):
        check_greedy(game, [])


ACTIONS = ["score rank - 2", "draw size", "discard 1", "gain tea", "gain a monk token"]
ACTIONS += ["start the next visit", "take 1 cards from each rival", "pay 2 points to each rival"]
AT_THE_END = ("score", "gain tea", "pay")


@pytest.mark.parametrize(
    ("on", "do"),
    [
        *(
            (on, do)
            for on in EVENTS
            for do in ACTIONS
            if on != "game_ends" or do.startswith(AT_THE_END)
        ),
        ("withdraw", "take back size"),
    ],
)
def test_each_house_rule_alone(on, do):
    arm = mixed(2, with_rules([{"on": on, "when": "turn_order = 2", "do": do}]))
    referee(arm, 1, seed=1)
    game = record(arm)
    applied = [event for event in game["events"] if event["type"] == "house_rule"]
    assert len(applied) == play(arm, 1).applied[0, 0] > 0
    game["events"].remove(applied[0])
    with pytest.raises(Foul):
        check_greedy(game, [])


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_each_example_edition(path):
    referee(mixed(5, path), 1, seed=1)


@pytest.mark.parametrize("seed", range(60))
def test_house_rules_and_keys_in_random_combinations(seed):
    chance = random.Random(seed)
    rules = [any_rule(chance) for _ in range(chance.randint(1, 8))]
    keys = dict(chance.sample(DESIGNERS_KEYS, chance.randrange(5)))
    keys["house_rules_in_turn"] = seed % 5 == 0
    referee(mixed(2 + seed % 4, with_rules(rules, rules=keys)), 1, seed)


def test_the_referee_would_notice_another_rule_or_strategy():
    game = record(arm_of(["random@1"] * 4))
    with pytest.raises(Foul, match="greedy"):
        check_greedy(game, [1])
    game["edition"]["rules"] = {"connection_points": 2}
    with pytest.raises(Foul, match="score"):
        check_greedy(game, [])


class Reporter(Referee):
    """Notes, from the referee's own state, what the `visits` table should say."""

    def __init__(self, game):
        super().__init__(game)
        self.rows, self.totals = {}, {}

    def order_of_turns(self, visit):
        self.number = visit
        for player in self.players:
            held = {name for group, name in player.hand if group == "special"}
            self.rows[visit, player.seat] = {
                "hand_size": player.hand.total() - len(held),
                "specials_held": held,
            }
        return super().order_of_turns(visit)

    def judge_turn(self, visit, player, cards):
        if cards is None:
            self.rows[self.number, player.seat] |= {
                "cards_played": len(player.played),
                "specials_played": {name for group, name in player.played if group == "special"},
                "withdrew": len(self.players) - len(visit.queue),
                "prizes": set(self.record["events"][self.events_read - 1]["prizes"]),
            }

    def hand_in_tokens(self):
        super().hand_in_tokens()
        for player in self.players:
            if self.number == len(self.province_order):
                player.score_hand()
            before = self.totals.get(player.seat, Counter())
            self.totals[player.seat] = dict(player.points)
            gained = {f"points_{each}": player.points[each] - before[each] for each in ALL_SOURCES}
            self.rows[self.number, player.seat] |= gained


@pytest.mark.parametrize(("name", "players"), [(None, 4), ("gifts", 5), ("largest", 3)])
def test_stored_rows_say_what_the_records_say(name, players, tmp_path):
    run = tajsim.simulate(
        *["greedy", "random", "random", "greedy", "random"][:players],
        games=15,
        edition=EXTREMES.get(name),
        seed=5,
        jobs=1,
        detail="visits",
        run=tmp_path / "run",
    )
    edition = run.arms[0].edition
    home = edition.board.cities
    borders = {frozenset(map(home.get, road)) for road in edition.board.roads}
    for game in tajsim.replay(tmp_path / "run", "1-15"):
        rows = run.games[run.games.game == game["game"]]
        assert rows.seat.tolist() == list(range(1, players + 1))
        for seat, row in enumerate(rows.to_dict("records")):
            groups = Counter(card.partition(":")[0] for card in game["hands"][seat])
            assert row == row | {
                "strategy": game["strategies"][seat],
                "score": game["scores"][seat],
                "win": game["wins"][seat],
                **{
                    f"points_{source}": game["points"][seat].get(source, 0)
                    for source in ALL_SOURCES
                },
                "start_white": groups["white"],
                "start_longest_colour": max(groups[colour] for colour in COLOURS),
                "start_elephants": " ".join(game["hands"][seat]).count("elephant"),
            }

        deal = run.deals.set_index("deal").loc[rows.deal.iloc[0]]
        order, tiles = game["setup"]["province_order"], game["setup"]["bonus_tiles"]
        assert list(deal.province_order) == order
        assert list(deal.bonus_tiles) == [tiles[city] for city in sorted(tiles)]
        assert deal.neighbours == sum(
            {*order[at : at + 2]} in borders for at in range(len(order) - 1)
        )

        reporter = Reporter(game)
        reporter.check()
        visits = run.visits[run.visits.game == game["game"]].to_dict("records")
        assert len(visits) == len(reporter.rows)
        for row in visits:
            for column in ("prizes", "specials_held", "specials_played"):
                row[column] = set(row[column].split("+")) - {""}
            expected = reporter.rows[row["visit"], row["seat"]]
            assert {column: row[column] for column in expected} == expected
            assert row["strategy"] == game["strategies"][row["seat"] - 1]


def test_the_tallies_of_style_count_what_the_records_show():
    arm = mixed(4, EXTREMES["few palaces"])
    games = play(arm, 3)
    for index in range(len(games)):
        events = record(arm, index + 1)["events"]
        for seat in range(4):
            own = [event for event in events if event.get("seat") == seat + 1]
            plays = [event for event in own if event["type"] == "play"]
            leaves = [event for event in own if event["type"] == "withdraw"]
            turns = "".join(event["type"][0] for event in own if event["type"] != "special")
            prizes = [prize for event in leaves for prize in event["prizes"]]
            palaces = sum(len(event["palaces"]) for event in leaves)
            expected = {
                "passes": turns.split("w")[:-1].count(""),
                "plays": len(plays),
                "cards_played": sum(len(event["cards"]) for event in plays),
                "tokens": sum(prize not in ("mogul", "elephant") for prize in prizes),
                "palaces": palaces,
                "province_tiles": prizes.count("elephant"),
                "decisions": len(turns) + palaces + sum(len(event["drafted"]) for event in leaves),
            }
            assert {name: games[name][index, seat] for name in expected} == expected
