"""A typed position: what is said is kept, the rest is guessed, and the impossible is refused."""

import tomllib
from collections import Counter
from pathlib import Path

import pytest
from layout import redealt, whereabouts

from tajsim import InputError
from tajsim.analyses.review.from_file import guessed_positions
from tajsim.analyses.review.typed import read_position
from tajsim.simcore.edition import load_edition
from tajsim.simcore.position import view_of

EXAMPLE = Path(__file__).parents[3] / "examples" / "positions" / "last-night.toml"


@pytest.fixture(autouse=True)
def few_guesses(monkeypatch):
    monkeypatch.setattr("tajsim.analyses.review.from_file.GUESSES", 4)


def guessed(changes=(), rules=()):
    given = tomllib.loads(EXAMPLE.read_text())
    for key, value in dict(changes).items():
        *tables, last = key.split(".")
        table = given
        for name in tables:
            table = table.setdefault(name, {})
        table.pop(last, None)
        table |= {} if value is None else {last: value}
    return guessed_positions(read_position(given, "file"), load_edition(None, rules), 1, "file")


def test_what_is_typed_is_on_every_guessed_table_and_the_rest_varies():
    positions, assumed = guessed()
    views = [view_of(position, 0) for position in positions]
    for view, position in zip(views, positions, strict=True):
        seats = view["seats"]
        assert (view["visit"], view["to_move"], view["decision"]) == (7, 1, "turn")
        assert view["province_order"][6:9] == ["C", "I", "L"]
        assert {"A", "B"} <= set(view["province_order"][:6])
        assert view["province_order"][-1] == "H"
        assert [seat["score"] for seat in seats] == [21, 24, 18, 26]
        assert [seat["hand_size"] for seat in seats] == [4, 6, 9, 3]
        assert [seat["symbols"]["elephant"] for seat in seats] == [2, 0, 3, 0]
        assert [seat["colour"] for seat in seats] == ["red", None, "yellow", None]
        assert seats[2]["special_cards"] == ["special:points"]
        assert +Counter(seats[0]["goods"]) == {"rice": 1, "tea": 2}
        assert (seats[0]["palaces"], seats[0]["special_cards"]) == (["A3", "B1", "B3"], [])
        assert len(seats[2]["known_cards"]) == 3
        assert "princess" not in view["open_prizes"]
        assert view["free_cities"] == ["C1", "C3", "C4"]
        assert (view["bonus_tiles"]["C1"], len(view["display"])) == ("tea", 7 - 2 - 2)
        assert view["deck"] == 96 - (4 + 6 + 9 + 3) - 4 - 3
        # The engine can deal the unseen cards again, and loses none.
        cards = whereabouts(redealt(position, 1, seed=5))
        assert len(cards.deck) + sum(h.total() for h in cards.hands) + cards.face_up.total() == 96
    assert len({str(view["province_order"]) for view in views}) > 1
    assert len({str(view["display"]) for view in views}) > 1
    for words in (
        "seat 2 holds 6",
        "3 of the display's",
        "2 of the visits",
        "The goods of seats 2, 3 and 4 are drawn",
    ):
        assert words in " ".join(assumed)


def test_a_seat_that_has_withdrawn_has_its_prizes_and_its_special_card_back():
    played = ["red:monk+elephant", "special:mogul"]
    changes = {"seats.2.played": played, "seats.2.won": ["elephant", "monk"]}
    changes |= {f"seats.2.{key}": [] for key in ("goods", "tokens", "specials")}
    view = view_of(guessed(changes)[0][0], 0)
    seat = view["seats"][1]
    assert seat["special_cards"] == ["special:mogul"] and seat["tokens"]["monk"] == 1
    assert +Counter(seat["goods"]) == Counter(view["province_tile"]) != {}
    spent = view_of(guessed(changes, ["specials.mogul.returns=false"])[0][0], 0)
    assert spent["seats"][1]["special_cards"] == []


def test_what_is_left_out_is_drawn_to_fit_the_scores():
    seats = {"1": {"score": 0, "hand": []}, "2": {"score": 45}, "3": {"score": 40, "goods": []}}
    changes = {"players": 3, "visit": 12, "seat": 3, "province": None, "seats": seats}
    changes |= {"next_provinces": None, "bonus_tiles": None, "seats.1.hand": None}
    views = [view_of(each, 2) for each in guessed(changes | {"seats.3.hand": []})[0]]
    for view in views:
        poor, rich, stated = view["seats"]
        assert not (any(poor["goods"].values()) or poor["palaces"] or any(stated["goods"].values()))
        assert len(rich["palaces"]) > 4 and max(rich["tokens"].values()) <= 1
        assert sum(n * (n + 1) // 2 for n in rich["goods"].values()) <= 45
        assert not set(rich["palaces"]) & {*view["free_cities"], *view["bonus_tiles"]}
    assert sum(sum(view["seats"][1]["goods"].values()) for view in views) > 3 * len(views)


def test_a_pass_draws_a_card_at_random():
    display = ["white:monk", "white:vizier", "white:general", "white:mogul", "white:princess"]
    changes = {"players": 3, "visit": 1, "seats": {"1": {"hand": []}}, "display": display}
    positions, _ = guessed(changes | {"then": ["withdraw"]})
    assert len({position.hand(0)[0] for position in positions}) > 2


def test_hands_in_the_first_visit_follow_from_the_moves():
    seats = {
        "1": {"played": ["red:monk+elephant", "white:elephant"]},
        "2": {"withdrawn": True},
        "3": {"hand": ["red:general+mogul"]},
    }
    changes = {"players": 3, "visit": 1, "seat": 3, "seats": seats}
    view = view_of(guessed(changes)[0][0], 2)
    assert [seat["hand_size"] for seat in view["seats"]] == [6 - 2, 6 + 1 + 2, 1]


def test_further_moves_that_draw_unseen_cards_to_choose_from_are_refused():
    changes = {"seats.3.withdrawn": True, "then": ["play red:monk+elephant"]}
    assert guessed(changes)[0]
    with pytest.raises(InputError, match="depend on cards that chance gives"):
        guessed(changes, {"house_rules": [{"on": "play", "do": "draw 8"}]})


def test_further_moves_lead_to_a_choice_of_city():
    played = {"seats.1.played": ["Red general+mogul"], "then": ["withdraw"]}
    positions, _ = guessed({**played, "seats.1.hand": []})
    assert sorted(map(str, positions[0].legal_moves())) == ["build C1", "build C3", "build C4"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seats.1.hand": ["red:elephant+elephant"] * 2}, "is in 3 places, but the box holds 2"),
        ({"seats.1.hand": ["red:monk+monk"]}, "unknown card 'red:monk\\+monk'"),
        ({"seats.1.hand": None}, "advice needs the hand"),
        ({"seats.3.hand": []}, "seat 1 cannot see this hand"),
        ({"seats.1.specials": ["points"]}, "special:points is in 2 places"),
        ({"seats.1.played": ["white:monk"]}, "never played alone"),
        ({"seats.3.played": ["red:monk+elephant", "green:monk+elephant"]}, "keeps to one colour"),
        ({"seats.2.played": ["red:monk+elephant", "green:monk+elephant"]}, "keeps to one colour"),
        ({"seats.2.tokens": ["monk"] * 2}, "cannot hold 2 monk tokens now, but at most 1"),
        ({"seats.4.tokens": ["princess"] * 3}, "cannot hold 3 princess tokens now, but at most 2"),
        ({"seats.2.goods": ["tea"] * 30}, "33 goods are listed"),
        ({"seats.3.played": []}, "seat 3 starts visit 7.*seat 3 cannot have had 0"),
        ({"seats.3.hand_size": 1}, "hand_size is 1, but 2 are listed"),
        ({"seats.3.hand_size": 90}, "but the box has only"),
        ({"seats.2.played": ["red:monk+elephant", "special:pints"]}, "special:pints"),
        ({"seats.1.withdrawn": True}, "seat 1 is to move"),
        ({"seats.2.won": ["princess"]}, "the princess is won 2 times"),
        ({"seats.2.palaces": ["B1"]}, "B1 has 2 palaces"),
        ({"seats.2.palaces": ["I1"]}, "province I has a palace, but its visit is still to come"),
        ({"seats.2.palaces": ["C4"]}, "has won only 0 there"),
        ({"seats.2.palaces": ["Agro"]}, "did you mean 'Agra'"),
        ({"seats.2.scor": 3}, "did you mean 'score'"),
        ({"seats.5.score": 3}, "no seat 5 among 4"),
        ({"visit": 2}, "palaces in 2 other provinces, but only 1"),
        ({"visit": 13}, "the game has 12 visits"),
        ({"province": "H"}, "the last visit, and no other, is to H"),
        ({"next_provinces": ["C"]}, "province C is visited twice"),
        ({"bonus_tiles": {"C4": "tea"}}, "C4 is not a fortress"),
        ({"bonus_tiles": {"C1": "rice"}}, "the box holds 0"),
        ({"display": ["red:monk+elephant"] * 4}, "withdrawn it holds 3"),
        ({"then": ["withdraw"]}, "a draft needs all 3 cards"),
        ({"then": ["play red:monk+elephant"]}, "seat 1 has nothing to decide"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(changes, cause):
    with pytest.raises(InputError, match=f"^file: .*{cause}"):
        guessed(changes)


def test_an_editions_rules_decide_what_is_possible():
    with pytest.raises(InputError, match="9 cards are over the limit of 8"):
        guessed(rules=["rules.hand_limit=8"])
    positions, _ = guessed(rules=["rules.blind_draft=true", "rules.visits=10"])
    view = view_of(positions[0], 0)
    assert (view["display"], view["province_order"][6:]) == ([], ["C", "I", "L", "H"])
    assert positions[0].table.blind_cards == 3
