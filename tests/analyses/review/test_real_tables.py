"""A typed position may have cards that the approximate deck lacks, and moves as printed."""

from collections import Counter

import pytest

import tajsim
from tajsim.analyses.review.real_cards import with_real_cards
from tajsim.analyses.review.typed import read_position
from tajsim.reports.review.options import move_name
from tajsim.simcore.edition import load_edition
from tajsim.simcore.moves import Move, read_move


def position(*hand, **more):
    return {
        "players": 3,
        "visit": 1,
        "seat": 1,
        "province": "C",
        "seats": {"1": {"hand": hand}},
    } | more


def test_a_real_card_takes_the_place_of_a_similar_one_that_is_not_on_the_table():
    typed = position("red:vizier+monk", "red:vizier+princess", "red:monk+princess")
    standard = load_edition()
    edition, (note,) = with_real_cards(standard, read_position(typed, "file"), "file")
    before, after = (Counter(each.deck["red"]) for each in (standard, edition))
    assert after - before == {"vizier+monk": 1}
    assert list(before - after) in (["vizier+mogul"], ["general+monk"])
    assert after.total() == before.total() and edition.deck["green"] == standard.deck["green"]
    assert "red:vizier+monk" in note


@pytest.mark.parametrize(
    ("card", "settings"),
    [
        ("red:monk+monk", []),
        ("white:vizier+monk", []),
        ("red:vizier+monk", ["provenance.deck.status=confirmed"]),
    ],
)
def test_a_card_that_cannot_be_real_is_refused_with_the_way_to_add_it(card, settings):
    with pytest.raises(tajsim.InputError, match="deck has no") as refusal:
        tajsim.advise(position(card), set=settings)
    group, face = card.split(":")
    assert load_edition(None, [str(refusal.value).split("--set ")[1]]).deck[group][face] == 1


@pytest.mark.slow
def test_advice_rates_such_a_card_without_learning_a_new_edition(monkeypatch):
    learnt = []
    monkeypatch.setattr(
        "tajsim.analyses.review.rating.Judge.learn", lambda *all: learnt.append(all[1])
    )
    advice = tajsim.advise(position("red:vizier+monk"), effort=0.1, seed=1, jobs=1)
    assert set(advice.moves["move"]) == {"withdraw", "play red:vizier+monk"}
    assert learnt == [load_edition()]


@pytest.mark.parametrize(
    "move",
    [
        Move("withdraw"),
        Move("play", ("red:monk+elephant",)),
        Move("play", ("red:monk+elephant", "white:mogul")),
        Move("play", ("violet:vizier+mogul", "special:points")),
        Move("build", city="Red Fort"),
        Move("draft", ("white:elephant",)),
    ],
    ids=str,
)
def test_then_takes_a_move_as_the_terminal_and_the_json_spell_it(move):
    typed = read_position(position(then=[move_name(move), str(move)]), "file")
    assert [read_move(text) for text in typed.then] == [move, move]
