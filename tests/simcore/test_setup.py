"""Setups, checked against the edition."""

import re
from pathlib import Path

import pytest

from tajsim.simcore.edition import Setup, load_edition, load_setup, setup_toml
from tajsim.simcore.errors import InputError

STANDARD = load_edition()
EXAMPLE = Path(__file__).parents[2] / "examples/editions/setups/my-table.toml"
ORDER = list("ABCDEFGIJKLH")
FORTRESSES = [city for city in STANDARD.board.fortresses if city != "Agra"]
TILES = dict(
    zip(FORTRESSES, ["tea", "spice", "jewel"] * 3 + ["card"] * 2 + ["+2"] * 4, strict=True)
)


def test_either_part_may_be_pinned_alone():
    assert load_setup({"province_order": ORDER}, STANDARD) == Setup(province_order=ORDER)
    assert load_setup({"bonus_tiles": TILES}, STANDARD) == Setup(bonus_tiles=TILES)
    assert load_setup(None, STANDARD) == Setup(province_order=None, bonus_tiles=None)


def test_names_take_the_spelling_of_the_edition():
    typed = {
        "Province_Order ": [f" {name.lower()}" for name in ORDER],
        "BONUS_TILES": {city.lower(): tile.upper() for city, tile in TILES.items()} | {"l2": 2},
    }
    assert load_setup(typed, STANDARD) == Setup(province_order=ORDER, bonus_tiles=TILES)


def test_a_written_setup_reads_back(tmp_path):
    setup = load_setup(EXAMPLE, STANDARD)
    assert (setup.province_order[0], setup.bonus_tiles["E2"]) == ("G", "+2")
    (tmp_path / "table.toml").write_text(setup_toml(setup), encoding="utf-16")
    assert load_setup(tmp_path / "table.toml", STANDARD) == setup
    assert Setup.model_validate(setup.model_dump(mode="json")) == setup


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"province_ordr": ORDER}, "did you mean 'province_order'?"),
        ({"format": 2}, "newer"),
        ({"province_order": "ABC"}, "must be a list"),
        ({"province_order": ORDER[1:]}, "missing: A"),
        ({"province_order": ["B", *ORDER[1:]]}, "'B' is listed twice"),
        ({"province_order": ["Z", *ORDER[1:]]}, "unknown province 'Z'"),
        ({"province_order": ORDER[::-1]}, "the last visit is to 'H'"),
        ({"bonus_tiles": {"A2": "tea"}}, "missing: B2, C1"),
        ({"bonus_tiles": TILES | {"A1": "tea"}}, "unknown fortress 'A1'"),
        ({"bonus_tiles": TILES | {"a2": "tea"}}, "the same key"),
        ({"bonus_tiles": TILES | {"Agra": "+4"}}, "leave out Agra"),
        ({"bonus_tiles": TILES | {"A2": "te"}}, "bonus_tiles.A2: unknown bonus tile 'te'; did you"),
    ],
)
def test_a_setup_that_does_not_fit_is_refused(table, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        load_setup(table, STANDARD)


def test_a_file_that_pins_nothing_is_refused(tmp_path):
    (tmp_path / "empty.toml").touch()
    with pytest.raises(InputError, match=r"empty\.toml: it has neither"):
        load_setup(tmp_path / "empty.toml", STANDARD)


def test_another_mix_of_tiles_is_refused_with_the_settings_that_allow_it():
    table = {"bonus_tiles": TILES | {"A2": "rice"}}
    with pytest.raises(InputError) as refusal:
        load_setup(table, STANDARD)
    advice = re.findall(r"--set (\S+)", str(refusal.value))
    assert advice == ["tiles.bonus.rice=1", "tiles.bonus.tea=2"]
    assert load_setup(table, STANDARD.altered(advice)).bonus_tiles["A2"] == "rice"
