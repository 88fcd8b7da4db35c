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
