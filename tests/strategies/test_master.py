"""`master`'s arithmetic, its mixing, and its network as data."""

import base64
import hashlib
from functools import partial
from pathlib import Path

import layout
import numpy as np
import pytest
from deciding import Seated
from playing import arm_of, play
from positions import position

import tajsim
from tajsim import InputError
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.state import TURN
from tajsim.simcore.position import Position
from tajsim.strategies import WITHDRAW, Plugin
from tajsim.strategies.loading import resolve, script_text
from tajsim.strategies.master.desks import as_matrix, recast
from tajsim.strategies.master.edition import courtiers_roles, read_edition
from tajsim.strategies.master.inputs import Bidder, Fight, Standing
from tajsim.strategies.master.storing import shipped, to_bytes, to_text

HAND = ["red:monk+elephant", "red:vizier+elephant", "green:general+mogul", "white:elephant"]
NETWORK = shipped("master@2", 4)
SWAPPED = {
    "extends": "standard",
    "specials": {"mogul": {"won_with": "princess"}, "points": {"won_with": "vizier"}},
}


def layer_under(traits, name, inputs, biases=0):
    sums = inputs.astype(np.int64) @ as_matrix(NETWORK[f"{name}.weights"])[: len(inputs)]
    shifts = traits / 16 @ NETWORK[f"{name}.shifts"] / 64
    return sums * NETWORK[f"{name}.scales"] + NETWORK[f"{name}.biases"] + shifts + biases


def as_bytes(values):
    return np.floor(np.clip(values, 0, 127))


def sheet_after_deciding(game):
    seated = Seated(game.state, "master@2:effort=0,whim=0")
    seated.move(game.state)
    return seated.brain.owns[0].desk.sheet


def test_compiled_ratings_are_the_plain_arithmetic_of_the_network():
    game = position(players=4, hands={1: HAND}, played={2: ["red:vizier+princess"]})
    sheet = sheet_after_deciding(game)
    layer = partial(layer_under, read_edition(game.state.box.edition, 4).traits)
    size = Fight.dtype.itemsize - Bidder.dtype.itemsize  # there are three rivals, not four
    fight = np.frombuffer(sheet.detail.tobytes() + sheet.fight.tobytes()[:size], np.int8)
    backdrop = layer("careful.backdrop", as_bytes(layer("careful.fight", fight)))
    # Withdrawing, and three cards with and without the white one. The best were taken off.
    assert sheet.ratings.count == 7
    left = [number for number in range(7) if sheet.ratings.worth[number] > -1e9]
    assert len(left) >= 3
    for number in left:
        option = np.frombuffer(sheet.turns[number].tobytes(), np.int8)
        wide = as_bytes(layer("careful.options.first", option, backdrop))
        narrow = np.clip(layer("careful.options.second", wide), 0, 127)
        expected = narrow @ NETWORK["careful.options.last"]
        assert sheet.ratings.worth[number] == pytest.approx(expected, abs=1e-3)


def test_a_fight_is_read_as_the_rules_have_it():
    game = position(players=4, hands={1: HAND}, played={2: ["red:elephant+elephant"]})
    sheet = sheet_after_deciding(game)
    plays = [np.frombuffer(row["spent"].tobytes(), np.int8).tolist() for row in sheet.turns[:7]]
    # A monk and an elephant with the white elephant: two cards, which tie the rival's elephants.
    option = sheet.turns[plays.index([0, 0, 1, 0, 0, 2, 2, 0])]
    assert np.frombuffer(option["winning"].tobytes(), np.int8).tolist()[:6] == [0, 0, 1, 0, 0, 0]
    assert np.frombuffer(option["behind"].tobytes(), np.int8)[5] == 1
    assert (option["white"], option["suit_left"]) == (1, 1)


@pytest.mark.parametrize(("prize", "is_won"), [("any prize", 1), ("the elephant", 1), ("monk", 0)])
def test_a_tie_counts_for_both_sides_where_a_house_rule_lets_it_win(prize, is_won):
    settings = {"house_rules": [{"allow": f"winning a tie for {prize}"}]}
    played = {2: ["red:elephant+elephant"]}
    sheet = sheet_after_deciding(
        position(players=4, hands={1: HAND}, played=played, settings=settings)
    )
    plays = [np.frombuffer(row["spent"].tobytes(), np.int8).tolist() for row in sheet.turns[:7]]
    option = sheet.turns[plays.index([0, 0, 1, 0, 0, 2, 2, 0])]
    # Two elephants each, and nobody has another card. Showing none of a symbol ties for nothing.
    safe = np.frombuffer(option["safe"].tobytes(), np.int8).tolist()
    assert safe[:6] == [0, 0, 1, 0, 0, is_won]
    assert (option["hauls"][0] > 0) == is_won


def test_a_courtier_is_known_by_what_its_special_card_does():
    roles = courtiers_roles(arm_of(["random"] * 4, SWAPPED).box.rules)
    assert roles == [3, 1, 2, 0]
    before, after = (
        as_matrix(each["judge.first.weights"]) for each in (NETWORK, recast(NETWORK, roles))
    )
    holds, cards = (Standing.dtype.fields[name][1] for name in ("holds", "cards"))
    assert np.array_equal(after[holds], before[holds + 3])
    assert np.array_equal(after[cards], before[cards])


def decisions(strategies, deal):
    """Each decision of a game, with the seat that is to make it."""
    game = Position(arm_of(["random"] * 4).box, 1, [deal] * len(STREAMS))
    seats = [Seated(game, each, seat) for seat, each in enumerate(strategies, 1)]
    while not layout.over(game):
        if layout.between_visits(game):
            layout.go_on(game)
        else:
            seat = seats[layout.to_move(game) - 1]
            yield game, seat
            game.apply(seat.move(game))


def test_it_mixes_its_moves_where_several_are_about_as_good():
    def share_mixed(strategy):
        turns = (each for each in decisions([strategy] * 4, 0) if each[0].table.phase == TURN)
        return np.mean([len({seat.move(game) for _ in range(10)}) > 1 for game, seat in turns])

    assert share_mixed("master") > 0.25
    assert share_mixed("master:effort=0,whim=0") == 0


def test_it_tells_experts_from_other_rivals_by_their_plays():
    def evidence(rivals, deal):
        (_, master), *_ = decisions(["master", *[rivals] * 3], deal)
        return master.mind.notes[0]

    assert np.mean([evidence("expert", deal) for deal in range(6)]) > 2
    assert np.mean([evidence("master:effort=0", deal) for deal in range(6)]) < 0


def test_a_script_and_a_plug_in_can_extend_it(tmp_path):
    script = tmp_path / "late.toml"
    script.write_text(
        'format = 1\nextends = "master"\n[[rules]]\nwhen = "visit <= 2"\ndo = "withdraw"\n'
    )
    plugin = Plugin(
        extends="master", turn=lambda view: WITHDRAW if view.visit <= 2 else view.usual()
    )
    scripted, plugged = (
        play(arm_of([each, "greedy", "greedy"]), 2)
        for each in resolve([script, plugin], plain_python=True)
    )
    assert not scripted.played[:, 0, :2].any() and scripted.played[:, 0].any()
    assert np.array_equal(scripted.scores, plugged.scores)


def written(text, players=4, extends="master"):
    Path("me.toml").write_text(
        f'format = 1\nextends = "{extends}"\n[players.{players}]\nnetwork = "{text}"\n'
    )
    return "me.toml"


def test_a_network_in_a_script_is_played_and_a_run_outlives_its_file(command):
    twins = to_text(shipped("master-twin@2", 4), 4)
    rivals = ["greedy"] * 3
    mine = tajsim.simulate(written(twins), *rivals, games=4, seed=1, jobs=1, run="r")
    (strategy,) = resolve(["me.toml"])
    Path("me.toml").write_text(script_text(strategy))
    assert resolve(["me.toml"]) == [strategy]
    Path("me.toml").unlink()

    def scores(name, games):
        run = tajsim.simulate(name, *rivals, games=games, seed=1, jobs=1, run=f"{name}-{games}")
        return run.games.score.tolist()

    assert mine.games.score.tolist() == scores("master-twin", 4) != scores("master", 4)
    assert tajsim.resume("r", games=8, jobs=1).games.score.tolist() == scores("master-twin", 8)
    assert command("replay", "r", "--game", 1).status == 0


def sealed(data):
    return data + hashlib.sha256(data).digest()


SOUND = to_bytes(NETWORK, 4)
UNSOUND = {
    "checksum is wrong": SOUND[:500] + bytes([SOUND[500] ^ 1]) + SOUND[501:],
    "cut short": SOUND[:-100],
    "too large": sealed(SOUND),
    "for 3 players, not for 4": to_bytes(NETWORK, 3),
    "format 3, which this release lacks": sealed(
        SOUND[:-32].replace(b"network 2", b"network 3", 1)
    ),
    "not one that `tajsim train` wrote": b"\x80\x04pickled",
    "judge.last holds an impossible number": to_bytes(
        NETWORK | {"judge.last": np.full(32, np.nan)}, 4
    ),
    "spreads holds an impossible number": to_bytes(NETWORK | {"spreads": np.zeros(16)}, 4),
}


@pytest.mark.parametrize("cause", UNSOUND)
def test_an_unsound_network_is_refused_with_the_cause(command, cause):
    with pytest.raises(InputError, match=f"me.toml: players.4: the network .*{cause}"):
        resolve([written(base64.b64encode(UNSOUND[cause]).decode())])


def test_a_network_needs_base64_and_a_master(command):
    with pytest.raises(InputError, match="not base64"):
        resolve([written("é!")])
    with pytest.raises(InputError, match="expert@1 plays by no network"):
        resolve([written(to_text(NETWORK, 4), extends="expert")])
