"""`robustness`: the editions that it doubts, and findings made to hold or to fail."""

import pytest

import tajsim
from tajsim.analyses.lab.doubts import doubts
from tajsim.analyses.lab.variants import Variant
from tajsim.simcore.edition import load_edition

STANDARD = load_edition()
RULINGS = (
    *("palace_limit", "crown_first", "holder_hands_in"),
    *("end_tied_colours", "remember_drafts", "tie_break"),
)


@pytest.fixture(scope="module")
def doubted():
    return {each.name: each.edition for each in doubts(STANDARD, 4)}


def test_every_uncertain_part_and_ruling_is_varied(doubted):
    editions = doubted.values()
    for part in ("deck", "specials"):
        assert any(getattr(each, part) != getattr(STANDARD, part) for each in editions)
    assert any(each.tiles.bonus.get("rice") for each in editions)
    roads = [len(each.board.roads) for each in editions]
    assert min(roads) < len(STANDARD.board.roads) < max(roads)
    for key in RULINGS:
        assert any(getattr(e.rules_for(4), key) != getattr(STANDARD.rules, key) for e in editions)
    assert doubted["ruling: a limit of 20 palaces"].rules_for(4).palace_limit == 20


def test_what_is_known_of_the_box_is_kept(doubted):
    for edition in doubted.values():
        assert [sum(faces.values()) for faces in edition.deck.values()] == [21, 21, 21, 21, 12]
        assert (sum(edition.tiles.bonus.values()), len(edition.board.fortresses)) == (15, 16)
        assert edition.tiles.province == STANDARD.tiles.province


def test_a_part_that_an_owner_has_confirmed_is_not_doubted():
    mine = STANDARD.altered(["provenance.board.status=confirmed"])
    assert all(each.edition.board == mine.board for each in doubts(mine, 4))


def test_a_finding_fails_only_where_a_planted_change_overturns_it(monkeypatch):
    def planted(edition, players):
        changes = {"harmless": "rules.pass_cards=2", "other": "rules.starting_points=[0,0,900]"}
        return [Variant(name=name, edition=edition.altered([s])) for name, s in changes.items()]

    monkeypatch.setattr("tajsim.analyses.lab.robustness.doubts", planted)
    run = tajsim.robustness("greedy", set="rules.starting_points=[900]", games=2000, seed=1, jobs=1)
    findings = run.findings.set_index("claim")
    for claim in ("The seats are not fair", "The leader runs away"):
        assert tuple(findings.loc[claim, ["verdict", "holds_in"]]) == ("holds", 3)
    best = findings.loc["Seat 1 is best"]
    assert (best.verdict, best.holds_in, best.fails_under) == ("fails", 2, "other")


def test_a_planted_strongest_card_is_named(monkeypatch):
    def planted(edition, players):
        return [Variant(name="tame", edition=edition.altered(["specials.points.points=0"]))]

    monkeypatch.setattr("tajsim.analyses.lab.robustness.doubts", planted)
    run = tajsim.robustness("greedy", set="specials.points.points=99", games=9000, seed=1, jobs=1)
    checks = run.checks[run.checks["finding"] == "strongest_special"]
    assert "The points card is strongest" in set(run.findings["claim"])
    assert list(checks["verdict"]) == ["holds", "fails"]
