"""Practice games between a master's networks, and the examples that they yield.

An example is a few rows of inputs, each with a worth; only the differences between them are learnt.
For a decision, the rows are moves, each played out on the same cards. For the judge they are the
seats after a visit, each with the points that it had still to come. The quick network for turns
learns the careful one's ratings.
"""

from numpy import float32, int8, int32

from tajsim.simcore.engine.chance import DECISIONS_STREAM, random_bits, start_stream, uniform
from tajsim.simcore.engine.jit import Array, Record, array, entry, kernel, subroutine
from tajsim.simcore.engine.legal import WITHDRAW
from tajsim.simcore.engine.machine import Deal, apply, go_on, set_up
from tajsim.simcore.engine.pointers import address_of, at_address, on_stack
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    BUILD,
    CHOOSE,
    TURN,
    Cards,
    Rules,
    Secrets,
    Stream,
    Table,
)
from tajsim.simcore.words import MAX_PROVINCES, MAX_SEATS
from tajsim.strategies.expert.ratings import Ratings, highest
from tajsim.strategies.master.inputs import BuildOption, DraftOption, Fight, Standing, TurnOption
from tajsim.strategies.master.network import DETAIL_SIZE, ROWS_AT_ONCE, Sheet, fight_size
from tajsim.strategies.master.playouts import (
    Desk,
    favourite,
    forecast,
    guess_rivals,
    play_out,
    playout_worth,
    rate_moves,
)
from tajsim.strategies.master.scale import Scale, banked
from tajsim.strategies.master.stakes import take_stock
from tajsim.strategies.master.turns import rate_likely_turns

# What is learnt, by its place in a `Network`. The first three are in the order of the phases.
TOWERS = ("careful.options", "build", "draft", "judge", "quick.options")
JUDGE, QUICK = 3, 4
MOST_ROWS, MOST_MOVES = 8192, 5
_TURN_SIZE, _BUILD_SIZE, _DRAFT_SIZE, _STANDING_SIZE = (
    kind.dtype.itemsize for kind in (TurnOption, BuildOption, DraftOption, Standing)
)
_FIGHT_SIZE = DETAIL_SIZE + Fight.dtype.itemsize
_TRIED = -1e30


class Examples(Record):
    count: int
    rows: int
    game: int  # of the batch: the one that is being played
    games: Array = array(int32, MOST_ROWS)  # by example
    inputs: Array = array(int8, MOST_ROWS, _STANDING_SIZE)
    worth: Array = array(float32, MOST_ROWS)
    weight: Array = array(float32, MOST_ROWS)
    example: Array = array(int32, MOST_ROWS)
    fights: Array = array(int8, MOST_ROWS, _FIGHT_SIZE)  # one for each example of a turn


class Practice(Record):
    shares: Array = array(float, len(TOWERS))  # of the decisions that become examples
    whims: float
    curiosity: float  # points by which chance may lift a move into an example
    memory: float  # the weight of each later forecast against the one before: TD's lambda
    examples: Array = array(Examples, len(TOWERS))
    # By visits to come: how many forecasts were made, and the squares of their errors.
    forecasts: Array = array(float, MAX_PROVINCES)
    errors: Array = array(float, MAX_PROVINCES)


class Course(Record):
    """One game, by visit and seat, in units, each less the mean of the seats."""

    forecasts: Array = array(float, MAX_PROVINCES, MAX_SEATS)
    scores: Array = array(float, MAX_PROVINCES, MAX_SEATS)


class Bytes(Record):
    values: Array = array(int8, _FIGHT_SIZE)


class Tried(Record):
    count: int
    moves: Array = array(int, MOST_MOVES)


class Rated(Record):
    worth: Array = array(float, ROWS_AT_ONCE)


_new_rated = on_stack(Rated)
_bytes_at, _new_course, _new_tried = at_address(Bytes), on_stack(Course), on_stack(Tried)
_new_table, _new_secrets, _new_stream = on_stack(Table), on_stack(Secrets), on_stack(Stream)


@kernel
def _add_row(examples: Examples, address: int, size: int, weight: float) -> None:
    for place in range(size):
        examples.inputs[examples.rows, place] = _bytes_at(address).values[place]
    examples.example[examples.rows], examples.weight[examples.rows] = examples.count, weight
    examples.games[examples.count] = examples.game
    examples.rows += 1


@subroutine
def _add_decision(
    rules: Rules,
    table: Table,
    sheet: Sheet,
    examples: Examples,
    curiosity: float,
    stream: Stream,
    tried: Tried,
) -> None:
    """Add the rows of the best-rated move, and of others that might be better.

    Close moves count most, since they decide. Late ones count less: their errors are large enough
    to swamp the rest, and playouts put most of them right.
    """
    ratings, rated = sheet.ratings, _new_rated()
    for place in range(ratings.count):
        rated.worth[place] = ratings.worth[place]
    best, earliness = ratings.worth[highest(ratings)], 1 - 0.7 / (rules.visits - table.visit)
    tried.count = min(ratings.count, MOST_MOVES)
    for number in range(tried.count):
        place = highest(ratings)
        tried.moves[number], ratings.worth[place] = ratings.moves[place], _TRIED
        behind = best - rated.worth[place]
        weight = earliness * (0.15 + 0.85 / (1 + behind * behind / 2))
        if table.phase == TURN:
            _add_row(examples, address_of(sheet.turns[place]), _TURN_SIZE, weight)
        elif table.phase == BUILD:
            _add_row(examples, address_of(sheet.builds[place]), _BUILD_SIZE, weight)
        else:
            _add_row(examples, address_of(sheet.drafts[place]), _DRAFT_SIZE, weight)
        for other in range(ratings.count * (number == 0)):
            luck = uniform(stream)
            luck = luck * luck * luck + (ratings.moves[other] == WITHDRAW) / 2
            ratings.worth[other] += curiosity * luck
    examples.count += 1


@kernel
def _add_fight(sheet: Sheet, detail: int, examples: Examples) -> None:
    """To the last example, after this many bytes of `Detail`."""
    fight, size = _bytes_at(address_of(sheet.fight) - detail), detail + fight_size(sheet.fight)
    for place in range(_FIGHT_SIZE):
        examples.fights[examples.count - 1, place] = fight.values[place] * (place < size)


@kernel
def _is_wanted(practice: Practice, tower: int, ratings: Ratings, stream: Stream) -> bool:
    has_room = practice.examples[tower].rows + MOST_MOVES <= MOST_ROWS
    return (
        has_room and 1 < ratings.count <= ROWS_AT_ONCE and uniform(stream) < practice.shares[tower]
    )


@kernel
def _try_moves(
    rules: Rules, table: Table, secrets: Secrets, desk: Desk, practice: Practice, stream: Stream
) -> None:
    examples, tried = practice.examples[table.phase], _new_tried()
    guess_rivals(rules, table, desk, practice.whims, 0.0, stream)
    _add_decision(rules, table, desk.sheet, examples, practice.curiosity, stream, tried)
    if table.phase == TURN:
        _add_fight(desk.sheet, DETAIL_SIZE, examples)
    for number in range(tried.count):
        play_out(rules, table, secrets, desk, tried.moves[number], False)
        examples.worth[examples.rows - tried.count + number] = playout_worth(
            rules, desk, table.seat
        )


@kernel
def _imitate(
    rules: Rules, table: Table, hand: Cards, desk: Desk, practice: Practice, stream: Stream
) -> None:
    """Add the moves that the quick network likes, with the careful one's ratings."""
    examples, tried, ratings = practice.examples[QUICK], _new_tried(), desk.sheet.ratings
    rate_likely_turns(rules, table, hand, desk.network, desk.survey, desk.sheet)
    _add_decision(rules, table, desk.sheet, examples, practice.curiosity, stream, tried)
    _add_fight(desk.sheet, 0, examples)
    rate_moves(rules, table, hand, desk)
    for number in range(tried.count):
        # A move that house rules forbid has no rating, and is learnt as the worst that has one.
        row, lowest = examples.rows - tried.count + number, 1e30
        for place in range(ratings.count):
            lowest = min(lowest, ratings.worth[place])
        examples.worth[row] = lowest
        for place in range(ratings.count):
            if tried.moves[number] == ratings.moves[place]:
                examples.worth[row] = ratings.worth[place]


@kernel
def _play_visit(
    rules: Rules, table: Table, secrets: Secrets, desk: Desk, practice: Practice, stream: Stream
) -> None:
    ratings = desk.sheet.ratings
    while table.phase != BETWEEN_VISITS:
        hand, is_turn = secrets.hands[table.seat], table.phase == TURN
        take_stock(rules, table, desk.survey)
        rate_moves(rules, table, hand, desk)
        move = favourite(ratings, random_bits(stream), practice.whims * (0.5 if is_turn else 0.1))
        if is_turn and not table.must_play and _is_wanted(practice, QUICK, ratings, stream):
            _imitate(rules, table, hand, desk, practice, stream)
        if table.phase != CHOOSE and _is_wanted(practice, table.phase, ratings, stream):
            _try_moves(rules, table, secrets, desk, practice, stream)
        apply(rules, table, secrets, move)


@kernel
def _note_course(rules: Rules, table: Table, desk: Desk, course: Course) -> None:
    scale, forecast, score = desk.survey.scale, 0.0, 0.0
    for seat in range(rules.players):
        forecast += desk.forecasts[seat] / rules.players
        score += banked(scale, table, seat) / rules.players
    for seat in range(rules.players):
        course.forecasts[table.visit, seat] = (desk.forecasts[seat] - forecast) / scale.unit
        course.scores[table.visit, seat] = (banked(scale, table, seat) - score) / scale.unit


@kernel
def _look_back(rules: Rules, scale: Scale, course: Course, practice: Practice) -> None:
    """Give the judge's rows of this game their worth, from the forecasts that followed."""
    examples, last = practice.examples[JUDGE], rules.visits - 1
    for seat in range(rules.players):
        final = outcome = course.forecasts[last, seat]
        for visit in range(last - 1, -1, -1):
            row = examples.rows - (last - visit) * rules.players + seat
            examples.worth[row] = outcome - course.scores[visit, seat]
            guess = course.forecasts[visit, seat]
            outcome = guess + practice.memory * (outcome - guess)
            practice.forecasts[last - visit] += (rules.players - 1) / rules.players
            error = (final - guess) * scale.unit / scale.spread
            practice.errors[last - visit] += error * error


@entry
def play_practice_game(rules: Rules, desk: Desk, deal: Deal, practice: Practice) -> None:
    """Add one game's examples. The judge's must have room for them."""
    table, secrets, stream, course = _new_table(), _new_secrets(), _new_stream(), _new_course()
    set_up(rules, table, secrets, deal)
    start_stream(stream, deal.seed, DECISIONS_STREAM, deal.indices[DECISIONS_STREAM])
    examples = practice.examples[JUDGE]
    for visit in range(rules.visits):
        go_on(rules, table, secrets)
        _play_visit(rules, table, secrets, desk, practice, stream)
        if visit + 1 == rules.visits:
            go_on(rules, table, secrets)
        forecast(rules, table, secrets, desk)
        _note_course(rules, table, desk, course)
        if visit + 1 < rules.visits:
            for seat in range(rules.players):
                _add_row(examples, address_of(desk.standings.seats[seat]), _STANDING_SIZE, 1.0)
            examples.count += 1
    _look_back(rules, desk.survey.scale, course, practice)
