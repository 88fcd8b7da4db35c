"""House rules in an edition's file: how they are read, refused, changed and written."""

import re
import tomllib

import pytest

from tajsim.simcore.edition import edition_toml, load_edition
from tajsim.simcore.errors import InputError

FILE = """
extends = "standard"

[parameters]
long_fight = 3

[[house_rules]]
why = "Losing hurts less"
on = "withdraw"
when = "cards_played >= long_fight and prizes_won = 0"
do = "take back 1"
"""


def load(text=FILE, *settings):
    return load_edition(tomllib.loads(text), settings)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cards_played", "cards_playd", "house_rules[1].when: unknown fact 'cards_playd'; did you"),
        ("cards_played", "cards_playd", "mean 'cards_played'? (the rule 'Losing hurts less')"),
        (">= long_fight", ">= long_fihgt", "did you mean 'long_fight'?"),
        ("prizes_won = 0", "won(elefant)", "did you mean 'elephant'?"),
        ("prizes_won = 0", "would_withdraw", "only a script can"),
        ("prizes_won = 0", "__import__('os')", "unknown fact"),
        ('"withdraw"', '"withdrawal"', "house_rules[1].on: unknown event 'withdrawal'; did you"),
        ('"withdraw"', '"play"', "a card could be played for ever"),
        ('"withdraw"', '"visit ends"', "no card is on the table"),
        ("take back 1", "take bak 1", "[1].do: unknown action 'take bak 1'; did you mean 'take b"),
        ("take back 1", "draw", "needs a number"),
        ("take back 1", "draw -1", "from 0 to 160, not -1"),
        ("take back 1", "score 1.5", "whole number"),
        ("take back 1", "score 1001", "from -1000 to 1000"),
        ("take back 1", "gain tee", "did you mean 'tea'?"),
        ("take back 1", "gain a munk token", "did you mean 'monk'?"),
        ("take back 1", "gain 2 points", "write `score N`"),
        ('do = "take back 1"', "", "house_rules[1].do: this is missing"),
        ("take back 1", "withdraw", "'withdraw'; the choices are: score N, lose N, draw N"),
        ('"withdraw"', '"game_start"', "did you mean 'game_starts'?"),
        ('"withdraw"', '"game_over"', "he choices are: game_starts, visit_opens, play"),
        ("when =", "wen =", "did you mean 'when'?"),
        ("[[house_rules]]", "[house_rules]", "double brackets"),
        ("[[house_rules]]", "[[house_rule]]", "did you mean 'house_rules'?"),
        ("long_fight = 3", 'long_fight = "3"', "parameters.long_fight: must be a number"),
        ("long_fight = 3", "long_fight = nan", "must be a number"),
        ("long_fight = 3", "long_fight = 3\nscore = 1", "already means something"),
        ("long_fight = 3", "long_fight = 3\nspare = 1", "no house rule uses it"),
    ],
)
def test_a_mistake_is_named(old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(FILE.replace(old, new))


COUNTERS = {
    "role": {"deal": ["spy", "monk", "spy"]},
    "goal": {"deal": ["tea", "rice", "tea"], "secret": True},
    "trump": {"of": "table", "deal": ["tea", "rice"], "secret": True},
}


def with_rule(rule):
    counters = {name: each for name, each in COUNTERS.items() if name in str(rule)}
    return load_edition({"extends": "standard", "house_rules": [rule], "counters": counters})


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"on": "game_ends", "do": "start the next visit; score 1"}, "no next visit to start"),
        ({"on": "game_ends", "do": "draw 1"}, "would change nothing"),
        ({"on": "game_ends", "do": "gain a monk token"}, "would change nothing"),
        ({"on": "game_ends", "choose": ["score 1", "score 2"]}, "nothing is left to weigh"),
        ({"on": "draft", "do": "draft 1"}, "each card would bring another"),
        ({"on": "play", "choose": ["take back 1", "nothing"]}, "played for ever"),
        ({"on": "play", "choose": ["score 1"]}, "must list 2 to 6 options"),
        ({"on": "play", "do": "give 1 to the leader"}, "say whether it is `points` or `cards`"),
        ({"on": "play", "do": "pay 1 to the winner"}, "unknown target 'the winner'"),
        ({"on": "play", "do": "add 1 to pot"}, "unknown counter 'pot'"),
        ({"on": "play", "do": "score on_fortress"}, "known only in a rule about building"),
        ({"on": "play", "do": "score shown(prize)"}, "known only in a rule about winning"),
        ({"on": "play", "do": "score most(cards(red))"}, "only its own seat knows cards"),
        ({"on": "play", "do": "score most(most(score))"}, "cannot hold most()"),
        ({"on": "play", "do": "each rival scores goods(goal)"}, "only its own seat knows goal"),
        ({"on": "play", "do": "pay 1 to each rival with goal = tea"}, "only its own seat knows"),
        ({"on": "play", "do": "set goal to tea"}, "stays as it was dealt"),
        ({"on": "play", "do": "add 1 to role"}, "can only be set to one of spy, monk"),
        ({"on": "play", "do": "score goods(role)"}, "must be dealt from among rice"),
        ({"on": "play", "when": "role = spi", "do": "score 1"}, "did you mean 'spy'?"),
        ({"forbid": "playing", "when": "chance < 0.5"}, "cannot rest on chance"),
        ({"forbid": "playing", "when": "trump = tea"}, "nobody knows trump"),
        ({"forbid": "playing", "do": "score 1"}, "this cannot go with forbid"),
        ({"allow": "cheating"}, "the choices are: a new colour"),
        ({"do": "score 1"}, "on: this is missing"),
    ],
)
def test_what_could_loop_leak_or_do_nothing_is_refused(rule, message):
    with pytest.raises(InputError, match=re.escape(message)):
        with_rule(rule)


def test_a_counter_must_have_a_value_for_each_player_and_survives_being_written():
    edition = with_rule(
        {"on": "play", "when": "role = spy", "choose": [["score 1", "draw 1"], "nothing"]}
    )
    assert [load(edition_toml(edition, whole)) for whole in (True, False)] == [edition] * 2
    edition.check_players(3)
    with pytest.raises(InputError, match="3 values cannot be dealt to 4 players"):
        edition.check_players(4)


@pytest.mark.parametrize(
    ("rule", "sentence"),
    [
        (
            {"on": "play", "when": "not won(monk) or alone", "do": "score -2; gain tea"},
            "After you play, if you did not win the monk or every rival has withdrawn, lose 2 "
            "points and gain one tea.",
        ),
        (
            {"on": "build", "do": "each rival with score > my(score) discards 1"},
            "After you build a palace, each rival whose score is more than your score discards 1 "
            "card at random.",
        ),
        (
            {"on": "game_ends", "do": "score 5 * min(goods(rice), goods(tea), 2)"},
            "At the end of the game, score points equal to 5 × (the least of: your holding of "
            "rice, your holding of tea, 2).",
        ),
        (
            {"forbid": "winning a courtier", "when": "lead(prize) < 2 * (1 + rank)"},
            "You cannot win the vizier, general, monk or princess if your lead for the prize is "
            "less than 2 × (1 + your rank).",
        ),
    ],
)
def test_a_rule_reads_as_a_sentence(rule, sentence):
    assert with_rule(rule).rule_sentences == [sentence]


def test_there_is_a_limit_to_the_number_of_rules():
    rule = '[[house_rules]]\non = "play"\ndo = "score 1"\n'
    assert len(load(FILE + rule * 15).house_rules) == 16
    with pytest.raises(InputError, match="at most 16"):
        load(FILE + rule * 16)


def test_settings_reach_named_numbers_and_nothing_that_is_mistyped():
    assert load(FILE, "parameters.Long Fight=5").parameters == {"long_fight": 5}
    with pytest.raises(InputError, match="did you mean 'long_fight'"):
        load().altered(["parameters.long_fihgt=5"])
    with pytest.raises(InputError, match=r"name it under \[parameters\]"):
        load(FILE, "house_rules.1.do=draw 1")
    with pytest.raises(InputError, match="long_fight must be a whole number from 0"):
        load(FILE.replace("back 1", "back long_fight"), "parameters.long_fight=-2")


def test_without_its_rules_an_edition_is_the_standard_one_again():
    assert load(FILE, "house_rules=[]") == load_edition()


@pytest.mark.parametrize("whole", [True, False])
def test_an_edition_is_written_as_it_is_read(whole):
    text = edition_toml(load(), whole)
    assert "[[house_rules]]" in text
    assert load(text) == load()
