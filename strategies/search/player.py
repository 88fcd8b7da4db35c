"""The decision: race the expert's best-rated moves on states that agree with what is known."""

from importlib.resources import files

import numpy as np

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import Record, entry, kernel
from tajsim.simcore.engine.legal import WITHDRAW
from tajsim.simcore.engine.pointers import at_address, clear_record, copy_record, on_stack
from tajsim.simcore.engine.sampling import imagine
from tajsim.simcore.engine.state import BUILD, DRAFT, TURN, Cards, Mind, Rules, Secrets, Table
from tajsim.simcore.words import PLAYER_COUNTS
from tajsim.strategies.catalogue import EXPERT
from tajsim.strategies.expert.drafts import rate_drafts
from tajsim.strategies.expert.meanings import NamedNumbers, weights_of
from tajsim.strategies.expert.ratings import Ratings, drop_forbidden, highest, list_options
from tajsim.strategies.expert.sites import rate_cities
from tajsim.strategies.expert.turns import rate_turns
from tajsim.strategies.search.evaluation import Network, evaluate
from tajsim.strategies.search.playouts import Playout, give_whims, play_out
from tajsim.strategies.search.race import Race, add_sample, drop_laggards, leader
from tajsim.strategies.search.weights import WEIGHTS
from tajsim.strategies.weights import nearest_published

_FIRST_LOOK, _LOOK_EVERY = 8, 4
_TAKEN = -1e30


class Settings(NamedNumbers, Record):
    __annotations__ = {weight.name: float for weight in WEIGHTS}


class Model(Record):
    """What `Mind.model` points to. Its first field gives its address."""

    network: Network
    expert: Mind


def _load(players: int) -> Model:
    model = Model.new()
    model.expert = EXPERT.mind({}, players)
    network = f"network-{nearest_published(players)}.npz"
    with files(__package__).joinpath(network).open("rb") as file:
        for name, values in np.load(file).items():
            getattr(model.network, name)[:] = values
    return model


_MODELS = {players: _load(players) for players in PLAYER_COUNTS}
MODEL_ADDRESSES = {players: model.network.first.ctypes.data for players, model in _MODELS.items()}

_model_at, _settings_at = at_address(Model), at_address(Settings)
_new_ratings, _new_race = on_stack(Ratings), on_stack(Race)
_new_playout, _new_secrets = on_stack(Playout), on_stack(Secrets)


@kernel
def _rate(rules: Rules, table: Table, hand: Cards, expert: Mind, ratings: Ratings) -> None:
    if table.phase == TURN:
        rate_turns(rules, table, hand, expert, ratings)
    elif table.phase == BUILD:
        rate_cities(rules, table, weights_of(expert), ratings)
    elif table.phase == DRAFT:
        rate_drafts(rules, table, hand, weights_of(expert), ratings)
    else:
        list_options(table, ratings)
    if rules.in_stages:
        drop_forbidden(rules, table, hand, ratings, 0)


@kernel
def _enter(table: Table, ratings: Ratings, settings: Settings, race: Race) -> None:
    """The best-rated moves, and withdrawing. Equal cards on display count once."""
    count = 0
    for _ in range(ratings.count):
        place = highest(ratings)
        move, worth = ratings.moves[place], ratings.worth[place]
        ratings.worth[place] = _TAKEN
        is_new = count < settings.candidates or (table.phase == TURN and move == WITHDRAW)
        if table.phase == DRAFT:
            for other in range(count):
                is_new &= table.display[race.moves[other]] != table.display[move]
        if is_new and count < len(race.moves):
            race.moves[count], race.credit[count] = move, settings.trust * worth
            count += 1
    race.running = (1 << count) - 1


@entry
def decide(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    model, settings = _model_at(mind.model), _settings_at(mind.weights.ctypes.data)
    playout, ratings, race, sample = _new_playout(), _new_ratings(), _new_race(), _new_secrets()
    for seat in range(rules.players):
        copy_record(model.expert, playout.experts[seat])
    _rate(rules, table, hand, playout.experts[table.seat], ratings)
    clear_record(race)
    _enter(table, ratings, settings, race)

    last_visit = table.visit + int(settings.horizon)
    if last_visit + settings.endgame >= rules.visits - 1:
        last_visit = rules.visits - 1
    left = int(settings.playouts)
    while 1 < bits.count(race.running) <= left:
        imagine(rules, table, hand, table.seat, mind.stream, sample)
        give_whims(rules, playout, table.seat, settings.whim, mind.stream)
        left -= bits.count(race.running)
        rest = race.running
        while rest:
            one = bits.first(rest)
            rest = bits.without_first(rest)
            copy_record(table, playout.table)
            copy_record(sample, playout.secrets)
            play_out(rules, playout, race.moves[one], last_visit)
            race.results[one] = evaluate(
                rules, playout.table, playout.secrets, model.network, table.seat
            )
        add_sample(race)
        if race.samples >= _FIRST_LOOK and race.samples % _LOOK_EVERY == 0:
            drop_laggards(race, settings.caution)
    return race.moves[leader(race)]


turn = build = draft = choose = decide
