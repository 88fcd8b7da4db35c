"""An edition that the engine could not play is refused, with the cause."""

import re

import pytest

from tajsim.simcore.edition import load_edition
from tajsim.simcore.errors import InputError

STANDARD = load_edition()
FOUR_CITIES = "{{{0}1=[0,0],{0}2=[0,1],{0}3=[1,0],{0}4=[1,1]}}"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (
            "rules.startng_hand=7",
            "rules.startng_hand: unknown key 'startng_hand'; did you mean 'st",
        ),
        ("starting_hand=7", "did you mean 'rules.starting_hand'?"),
        ("players.5.rules.pas_cards=1", "players.5.rules.pas_cards: unknown key 'pas_cards'; did"),
        ("players.6.rules.pass_cards=1", "the choices are: 2, 3, 4, 5"),
        ("rules.pass_cards", "KEY=VALUE"),
        ("rules.pass_cards=", "KEY=VALUE"),
        ("rules.tie_break=1,2", "[list, in, brackets]"),
        ("rules=3", "rules: must be a table"),
        ("format=2", "upgrade tajsim"),
        ("extends=standard", "use --edition"),
        ("replace=[board.provnces]", "did you mean 'provinces'?"),
        ("replace=[board.roads]", "not a table"),
        ("rules.pass_cards=true", "from 0 to 8, not true"),
        ("rules.pass_cards=1.5", "from 0 to 8, not 1.5"),
        ("rules.pass_cards=9", "from 0 to 8, not 9"),
        ("rules.crown_first=1", "true or false"),
        ("rules.palace_points=-1", "from 0 to 1000"),
        (
            "rules.starting_points=[0,-1001]",
            "starting_points[2]: must be a whole number from -1000",
        ),
        ("rules.extra_cards=[0,0,0,0,0,0]", "at most 5 seats"),
        ("rules.start_player=trailng", "did you mean 'trailing'?"),
        ("rules.start_player_step=6", "from 0 to 5"),
        ("rules.tie_break=[2,1,2]", "seat 2 is listed twice"),
        ("rules.tie_break=[0]", "from 1 to 5"),
        ("rules.display_shortfall=7", "with 3 players the display would hold -1 cards"),
        ("players.5.rules.cards_drafted=9", "with 5 players the display would hold 44 cards"),
        ("rules.gifts=[{seat=1}]", "this has none"),
        ("rules.gifts=[{seat=1,good=tea,points=0}]", "this has good and points"),
        ("rules.gifts=[{seat=1,visit=13,good=tea}]", "the game has 12 visits"),
        (
            "players.3.rules.gifts=[{seat=1,special=pints}]",
            "players.3.rules.gifts[1]: unknown spec",
        ),
        ("rules.gifts=[{seat=1,card=red:monk}]", "no card of the kind 'red:monk'"),
        ("rules.gifts=[{seat=1,card=special:points}]", 'special = "points"'),
        ("rules.gifts=[" + "{seat=1,points=1}," * 33 + "]", "at most 32"),
        ("rules.bans=[{seat=1,ban=crwn}]", "did you mean 'crown'?"),
        ("specials.ponts.tokens=0", "did you mean 'points'?"),
        ("specials.scholar={won_with=monk}", "specials.colour.tokens=0"),
        ("specials.points.tokens=17", "from 1 to 16"),
        ("specials.points.tokens=false", "not false"),
        ("specials.points.draw=9", "from 0 to 8"),
        ("specials.points.won_with=mogul", "unknown courtier 'mogul'"),
        ("specials.points.symbols=[monk,monk,monk,monk]", "at most 3"),
        ("deck.blue.monk=1", "unknown card group 'blue'"),
        ("deck.red.mnk=1", "did you mean 'monk'?"),
        ("deck.red.monk+monk+monk+monk=1", "1 to 3 symbols"),
        ("deck.red={monk+mogul=1,mogul+monk=2}", "are the same key"),
        ("deck.red.monk=12", "red has 33 cards"),
        ("deck.white.monk=-1", "from 0 to 32"),
        ("replace=[deck] deck.white.monk=30", "no coloured card"),
        ("tiles.bonus.rice=1", "16 bonus tiles for 15 fortresses"),
        ("tiles.bonus.tea=2", "14 bonus tiles for 15 fortresses"),
        ("tiles.bonus.+1001=1", '"+0" to "+1000"'),
        ("tiles.province=[[rice]]", "1 province tiles for 12 provinces"),
        ("tiles.province=[[" + "tea," * 9 + "]]", "at most 8"),
        ("board.capital=Agre", "did you mean 'Agra'?"),
        ("board.capital=A1", "'A1' must be a fortress"),
        ("board.fortresses=[Agra,agra]", "'Agra' is listed twice"),
        ("board.roads=[[A1,a1]]", "joins 'A1' to itself"),
        ("board.roads=[[A1,A2,A3]]", "a road is two cities"),
        ("board.roads=[[A1,Z9]]", "unknown city 'Z9'"),
        ("board.provinces.A.A1=[1]", "[x, y]"),
        ("board.provinces.A.b1=[1,1]", "in both 'A' and 'B'"),
        ("board.provinces.M.M1=[1,1]", "needs at least 4"),
        ("replace=[board.provinces]", "1 to 16 provinces, not 0"),
        (" ".join(f"board.provinces.{p}={FOUR_CITIES.format(p)}" for p in "MNOP"), "65 cities"),
        (" ".join(f"board.provinces.{p}={FOUR_CITIES.format(p)}" for p in "MNOPQ"), "not 17"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_setting_is_refused(settings, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        STANDARD.altered(settings.split())


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("standrad", "did you mean 'standard'?"),
        ("standard@2", "did you mean 'standard@1'?"),
        ("nowhere.toml", "no such file"),
        ({"extend": "standard"}, "did you mean 'extends'?"),
        ({"extends": 1}, "extends: must be"),
        ({"format": 2, "novelty": 1}, "newer"),
        (7, "a name, a path or a table"),
    ],
)
def test_a_bad_source_is_refused(source, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        load_edition(source)


def test_a_small_deck_is_refused_only_for_the_tables_that_it_cannot_serve():
    edition = STANDARD.altered(
        ["replace=[deck]", "deck.red.monk=20", "rules.extra_cards=[2,0,0,1]"]
    )
    edition.check_players(3)
    with pytest.raises(InputError, match=r"4 players take 27 cards .* the deck has 20"):
        edition.check_players(4)
    with pytest.raises(InputError, match="2 to 5 players"):
        edition.check_players(1)
