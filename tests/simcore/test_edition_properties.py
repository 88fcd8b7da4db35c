"""Any input gives an edition that survives storage, or a message."""

import json
import tomllib

from hypothesis import given, settings, strategies as st

from tajsim.simcore.edition import (
    Edition,
    Gift,
    Rules,
    Special,
    edition_toml,
    load_edition,
    load_setup,
    parse_values,
)
from tajsim.simcore.errors import InputError
from tajsim.simcore.words import COURTIERS, GOODS, GROUPS, SYMBOLS

STANDARD = load_edition()
seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)


def keys_of(table, path=""):
    for key, value in table.items():
        yield path + key
        if isinstance(value, dict) and key not in ("red", "yellow", "green", "provinces"):
            yield from keys_of(value, f"{path}{key}.")


WORDS = [*SYMBOLS, *GROUPS, *GOODS, *Gift.model_fields, *Special.model_fields, "Agra", "A", "+2"]
words = st.sampled_from(WORDS) | st.text(st.characters(), max_size=4)
keys = st.sampled_from(
    [
        *keys_of(STANDARD.as_table()),
        *(f"players.4.rules.{key}" for key in Rules.model_fields),
        *("replace", "players.3", "players.3.rules", "specials.new", "board.provinces.A.A1"),
    ]
)
values = st.recursive(
    st.integers(-2, 9) | st.integers() | st.booleans() | st.floats() | st.none() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=5,
)
texts = st.lists(st.sampled_from([*"[]{},=.\"'\\#\n +-1", "true", "seat"]) | words).map("".join)


def assert_survives_storage(edition):
    stored = json.dumps(edition.model_dump(mode="json"))
    copies = [
        Edition.model_validate(json.loads(stored)),
        load_edition(tomllib.loads(edition_toml(edition))),
        load_edition(tomllib.loads(edition_toml(edition, whole=False))),
    ]
    for copy in copies:
        assert copy == edition and hash(copy) == hash(edition)
        # Order counts too, or equal editions could deal different games.
        for part in ("deck", "specials", "tiles", "board"):
            assert json.dumps(copy.as_table()[part]) == json.dumps(edition.as_table()[part])


@seeded
@given(keys, values)
def test_any_value_gives_an_edition_or_a_message(key, value):
    try:
        edition = STANDARD.altered({key: value})
    except InputError as error:
        assert str(error).startswith("--set")
    else:
        assert_survives_storage(edition)


@seeded
@given(keys | texts, texts)
def test_any_text_gives_a_result_or_a_message(key, text):
    for read in (lambda: STANDARD.altered([f"{key}={text}"]), lambda: parse_values(text)):
        try:
            assert read()
        except InputError as error:
            assert str(error).encode()


@seeded
@given(st.dictionaries(st.sampled_from(["province_order", "bonus_tiles", "format"]), values))
def test_any_table_gives_a_setup_or_a_message(table):
    try:
        setup = load_setup(table, STANDARD)
    except InputError as error:
        assert str(error).startswith("setup")
    else:
        assert load_setup(setup, STANDARD) == setup


faces = st.lists(st.sampled_from(SYMBOLS), min_size=1, max_size=3).map("+".join)
sound_settings = st.one_of(
    st.builds("deck.{}.{}={}".format, st.sampled_from(GROUPS[:5]), faces, st.integers(0, 1)),
    st.builds("players.{}.rules.pass_cards={}".format, st.integers(3, 5), st.integers(0, 8)),
    st.builds("players.4.rules.gifts=[{{seat=5,token={}}}]".format, st.sampled_from(COURTIERS)),
    st.builds("specials.{}.tokens=0".format, st.sampled_from(["mogul", "elephant", "points"])),
    st.just("specials={colour.tokens=0, Wise Man={won_with=monk, draw=2, returns=false}}"),
    st.just("tiles.bonus={+2=0, +7=4}"),
    st.just("board.provinces.C.Jaipur é=[0.5, -3]"),
    st.sampled_from(["replace=[provenance]", "replace=[deck.white, rules]"]),
)


@settings(seeded, max_examples=40)
@given(st.lists(sound_settings, max_size=8))
def test_an_altered_edition_survives_storage(changes):
    assert_survives_storage(STANDARD.altered(changes))
