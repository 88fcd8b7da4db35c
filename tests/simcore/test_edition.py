"""The standard edition, and how files and settings alter it."""

import hashlib
import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from pydantic import ValidationError

from tajsim.simcore.edition import (
    Edition,
    Gift,
    Rules,
    Special,
    card_name,
    edition_toml,
    load_edition,
    parse_card,
    parse_setting,
    parse_values,
)
from tajsim.simcore.errors import InputError

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted((ROOT / "examples/editions").glob("*.toml"))
STANDARD = load_edition()


def saved(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_the_standard_edition_has_the_components_of_the_rules():
    cards = {group: sum(faces.values()) for group, faces in STANDARD.deck.items()}
    assert cards == {"red": 21, "yellow": 21, "green": 21, "violet": 21, "white": 12}
    assert sorted(map(len, STANDARD.board.provinces.values())) == [4] * 11 + [5]
    assert (len(STANDARD.board.fortresses), sum(STANDARD.tiles.bonus.values())) == (16, 15)
    assert STANDARD.capital_province == "H"
    assert list(STANDARD.specials) == ["mogul", "elephant", "colour", "points"]
    assert [STANDARD.rules.display_size(n) for n in (3, 4, 5)] == [5, 7, 9]


def test_a_released_edition_never_changes():
    text = (ROOT / "simcore/edition/standard-1.toml").read_text(encoding="utf-8")
    digest = hashlib.sha256(json.dumps(tomllib.loads(text)).encode()).hexdigest()
    assert digest[:16] == "42553d87f901cbec"


def test_every_rule_defaults_to_the_standard_game():
    assert Rules() == load_edition("standard@1").rules


@pytest.mark.parametrize("source", ["standard", " Standard@1 ", {"extends": "standard"}, STANDARD])
def test_ways_to_name_the_standard_edition(source):
    assert load_edition(source).difference() == {"extends": "standard@1"}


def test_an_edition_is_frozen_and_shares_nothing_with_later_ones():
    edition = load_edition()
    with pytest.raises(ValidationError):
        edition.rules.starting_hand = 7
    edition.deck["white"].clear()
    assert load_edition().deck["white"]["elephant"] == 7


def test_reading_an_edition_imports_nothing_heavy():
    code = "import sys, tajsim.simcore.edition as e; e.load_edition(); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"numpy", "numba", "pandas"} & set(run.stdout.split())


def test_tables_merge_arrays_replace_and_zero_removes():
    edition = load_edition(
        {
            "extends": "standard",
            "deck": {"red": {"elephant+monk": 0, "mogul+monk+vizier": 2}},
            "specials": {"points": {"points": 3}, "mogul": {"tokens": 0}},
            "board": {"roads": [["A1", "L4"], ["L4", "A1"]]},
        }
    )
    assert "monk+elephant" not in edition.deck["red"]
    assert edition.deck["red"]["vizier+monk+mogul"] == 2
    assert sum(edition.deck["red"].values()) == 21 - 3 + 2
    assert edition.specials["points"] == Special(won_with="princess", tokens=2, points=3)
    assert "mogul" not in edition.specials
    assert edition.board.roads == (("A1", "L4"),)


def test_replace_empties_a_table_first():
    edition = STANDARD.altered(["replace=[deck.white, specials]", "deck.white.monk=2"])
    assert (edition.deck["white"], edition.specials) == ({"monk": 2}, {})


def test_extends_is_relative_to_the_file(tmp_path):
    saved(tmp_path / "bäse/a.toml", 'extends = "standard"\nrules.pass_cards = 2\nname = "a"')
    saved(tmp_path / "bäse/b.toml", 'extends = "a.toml"\nrules.starting_hand = 7')
    top = saved(tmp_path / "my rules.toml", "extends = 'bäse\\b.toml'\nrules.pass_cards = 3")
    edition = load_edition(top)
    assert (edition.name, edition.rules.starting_hand, edition.rules.pass_cards) == ("a", 7, 3)


def test_a_fault_is_blamed_on_the_file_that_holds_it(tmp_path):
    base = saved(tmp_path / "a.toml", 'extends = "standard"\nrules.pas_cards = 2')
    top = saved(tmp_path / "b.toml", 'extends = "a.toml"\nrules.starting_hand = 7')
    with pytest.raises(InputError) as refusal:
        load_edition(top, ["rules.palace_points=2"])
    assert str(refusal.value).startswith(f"edition file {base}: rules.pas_cards: unknown key")


def test_circles_and_long_chains_are_refused(tmp_path):
    saved(tmp_path / "a.toml", 'extends = "b.toml"')
    with pytest.raises(InputError, match="circle"):
        load_edition(saved(tmp_path / "b.toml", 'extends = "./a.toml"'))
    saved(tmp_path / "1.toml", 'extends = "standard"')
    for link in range(2, 18):
        saved(tmp_path / f"{link}.toml", f'extends = "{link - 1}.toml"')
    assert load_edition(tmp_path / "16.toml") == STANDARD
    with pytest.raises(InputError, match="limit of 16 files"):
        load_edition(tmp_path / "17.toml")


def test_a_removed_special_card_leaves_nothing_to_inherit():
    removed = {"extends": "standard", "specials": {"colour": {"tokens": 0}}}
    edition = load_edition(removed, ["specials.colour={won_with=monk,draw=1}"])
    assert edition.specials["colour"] == Special(won_with="monk", draw=1)


def test_a_partial_variant_goes_on_top_of_the_edition_in_force():
    base, variant = STANDARD.altered(["rules.starting_hand=7"]), {"rules": {"pass_cards": 2}}
    assert load_edition(variant, base=base).rules == Rules(starting_hand=7, pass_cards=2)
    assert load_edition({"extends": "standard", **variant}, base=base).rules == Rules(pass_cards=2)
    assert load_edition(STANDARD.as_table(), base=base) == STANDARD
    with pytest.raises(InputError, match='begin it with extends = "standard"'):
        load_edition(variant)


def test_case_spaces_and_color_do_not_matter():
    edition = load_edition(
        {
            " Extends": "STANDARD",
            "Rules": {"End_Color_Points ": 2, "start_player": " Trailing"},
            "SPECIALS": {"Color": {"Points": 1}},
            "deck": {"Red": {"Elephant + Monk": 1}},
            "board": {"capital": " agra", "provinces": {"h": {"AGRA": [1, 2.5]}}},
        }
    )
    assert edition.difference() == {
        "extends": "standard@1",
        "rules": {"end_colour_points": 2, "start_player": "trailing"},
        "specials": {"colour": {"points": 1}},
        "deck": {"red": {"monk+elephant": 1}},
        "board": {"provinces": {"H": {"Agra": [1, 2.5]}}},
    }


def test_the_edition_is_validated_once_after_every_setting():
    spare_tiles = {"extends": "standard", "tiles": {"bonus": {"rice": 4}}}
    edition = load_edition(spare_tiles, ["tiles.bonus.+2=9", "tiles.bonus.+2=0"])
    assert edition.tiles.bonus == {"rice": 4, "tea": 3, "spice": 3, "jewel": 3, "card": 2}


def test_rules_for_one_number_of_players_leave_the_others_alone():
    edition = STANDARD.altered(["players.5.rules.extra_cards=[0,1]", "rules.extra_cards=[2]"])
    assert edition.rules_for(5).extra_cards == (0, 1, 0, 0, 0)
    assert edition.rules_for(4).extra_cards == (2, 0, 0, 0, 0)


def test_settings_may_be_python_values():
    gift = Gift(seat=1, card="Red:elephant+monk")
    rules = STANDARD.altered(
        {
            "rules.starting_points": np.arange(3),
            "rules": {"gifts": (gift,), "pass_cards": np.int8(2)},
        }
    ).rules
    assert (rules.starting_points, rules.pass_cards) == ((0, 1, 2, 0, 0), 2)
    assert (rules.gifts[0].visit, rules.gifts[0].card) == (1, "red:monk+elephant")
    assert rules.gifts[0].points is None


@pytest.mark.parametrize(
    ("setting", "key", "value"),
    [
        ("tiles.bonus.+2=0", ("tiles", "bonus", "+2"), 0),
        (' deck . red."monk+monk" = 2 ', ("deck", "red", "monk+monk"), 2),
        ("a=trailing", ("a",), "trailing"),
        ("a=True", ("a",), True),
        ('a="true"', ("a",), "true"),
        ("a='x=[1], y'", ("a",), "x=[1], y"),
        ("a=[0, -1, 2.5,]", ("a",), [0, -1, 2.5]),
        ("a=[{seat=1,card=red:monk+monk}]", ("a",), [{"seat": 1, "card": "red:monk+monk"}]),
        ('a={+2=0, b.c=d, e."f.g"=1}', ("a",), {"+2": 0, "b": {"c": "d"}, "e": {"f.g": 1}}),
    ],
)
def test_a_setting_needs_no_quotes(setting, key, value):
    assert parse_setting(setting) == (key, value)


def test_values_to_vary_are_the_inside_of_an_array():
    assert parse_values("trailing, leading") == ["trailing", "leading"]
    assert parse_values("[0,1],[],[rice]") == [[0, 1], [], ["rice"]]
    with pytest.raises(InputError, match="no values"):
        parse_values(" ")


def test_a_card_has_one_name():
    assert parse_card(" Red: elephant + monk") == ("red", "monk+elephant")
    assert card_name("special", "Color") == "special:colour"
    with pytest.raises(InputError, match="GROUP:FACE"):
        parse_card("monk")


def test_the_difference_keeps_the_order_of_provinces():
    table = STANDARD.as_table()
    table["board"]["provinces"] = dict(reversed(table["board"]["provinces"].items()))
    again = load_edition(load_edition(table).difference())
    assert "".join(again.board.provinces) == "LKJIHGFEDCBA"


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_survives_every_way_of_storing_it(path):
    edition = load_edition(path)
    assert edition != STANDARD
    assert Edition.model_validate(edition.model_dump(mode="json")) == edition
    for whole in (True, False):
        assert load_edition(tomllib.loads(edition_toml(edition, whole))) == edition


def test_the_manual_names_every_key_and_its_examples_work():
    manual = (ROOT / "docs/editions.md").read_text(encoding="utf-8")
    keys = [*Rules.model_fields, *Special.model_fields]
    assert [key for key in keys if f"`{key}`" not in manual] == []
    for example in re.findall(r"```toml\n(.*?)```", manual, re.DOTALL):
        assert load_edition(tomllib.loads(example)) != STANDARD
    assert STANDARD.altered(re.findall(r'--set "?([a-z][^\s"`]*=[^\s"`]+)', manual)) != STANDARD
