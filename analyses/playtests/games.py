"""From plays as they were written down to games that the edition could have given."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median_low
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from tajsim.analyses.playtests.cells import number_in
from tajsim.analyses.playtests.headings import is_blank
from tajsim.analyses.playtests.plays import Account, NoGames, Play, Score
from tajsim.analyses.playtests.scale import Scale, are_places
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import folded, shown
from tajsim.simcore.words import PLAYER_COUNTS, PLAYER_RANGE, SOURCES

MAX_SCORE = 999_999
Points = Annotated[int, Field(ge=-MAX_SCORE, le=MAX_SCORE)]


class RealGame(BaseModel):
    model_config = ConfigDict(frozen=True)

    row: int  # its first, or its place in a log
    scores: tuple[Points, ...]
    seated: bool  # the scores are in the order of the seats
    sources: dict[str, int] = {}  # all players' points together, from each source that is given
    starter: int | None = None  # which score is the first player's, where the seats are unknown
    people: tuple[str, ...] = ()  # whose each score is, if any is named

    @model_validator(mode="after")
    def _is_a_game(self) -> Self:
        size = len(self.scores)
        if size not in PLAYER_COUNTS or not self.sources.keys() <= set(SOURCES):
            raise ValueError(f"must have {PLAYER_RANGE}, and known sources")
        if len(self.people) not in (0, size) or self.starter not in (None, *range(size)):
            raise ValueError("must have a score for each person and for who started")
        return self


class _Flaw(Exception):
    """Why a play cannot be read. A log's play is left out for it, and a sheet is refused."""

    def __init__(self, row: int, cause: str, advice: str = "correct it") -> None:
        self.row, self.cause, self.advice = row, cause, advice


def real_games(plays: Sequence[Play], scale: Scale, account: Account) -> list[RealGame]:
    doubted = [play for play in plays if not account.keeps(play.where, play.what)]
    numbers = [_doubted_numbers(play, scale) for play in doubted]
    if len(doubted) == len(plays):
        _check_are_scores([each for each in numbers if each], scale)
    # A group whose games all run high has its own rules, and that is for the verdict to say.
    excesses = [scale.excess(each) for each in numbers if len(each) > 1]
    headroom = min(0.25 + 1.25 * max(median_low(excesses or [0]), 0), 0.7)

    games, off_scale = [], list[list[float]]()
    seen: dict[tuple[object, ...], Play] = {}
    for play in plays:
        is_kept, values = account.keeps(play.where, play.what), _doubted_numbers(play, scale)
        try:
            if not is_kept and (why := _off_scale(play, values, scale, headroom)):
                account.note(play.where, play.what, why)
                off_scale.append(values)
                continue
            game = _game(play, scale, account, is_kept)
            first = seen.setdefault((play.label, game.scores, game.people), play)
            if first is not play and re.search(r"\d", play.label) and not is_kept:
                cause = f"it repeats {shown(play.label)} of {first.where}"
                raise _Flaw(play.row, cause, f'if it is another game, use --keep "{play.where}"')
            games.append(game)
        except _Flaw as flaw:
            if play.is_logged:
                account.note(play.where, play.what, flaw.cause)
            else:
                raise InputError(
                    f"row {flaw.row}: {flaw.cause}; {flaw.advice}, or leave the row out with "
                    f'--ignore "{account.sheet}row {flaw.row}"'
                ) from None
    if len(off_scale) > len(games) and len(doubted) == len(plays):
        raise NoGames(scale.why_no_games(off_scale))
    return _without_false_seats(games, account)


def _doubted_numbers(play: Play, scale: Scale) -> list[float]:
    numbers = (number_in(each.text, is_score=True) for each in play.scores if not each.is_kept)
    return [each for each in numbers if each is not None and (each or scale.can_be_zero)]


def _check_are_scores(games: Sequence[Sequence[float]], scale: Scale) -> None:
    if are_places(games):
        raise NoGames(scale.why_no_games(games))
    steps = [
        later - earlier
        for first, second in pairwise(games)
        for earlier, later in zip(first, second, strict=False)
    ]
    is_rising = bool(steps) and min(steps) >= 0 and fmean(games[-1]) > 1.7 * fmean(games[0]) > 0
    if is_rising and (len(games) > 3 or scale.excess(games[-1]) > 0.25):
        raise NoGames("every score only rises, as running totals do; give each game's final scores")


def _off_scale(play: Play, values: Sequence[float], scale: Scale, headroom: float) -> str:
    """Why these numbers as a whole are no game. One slip among them is not that."""
    size = scale.size(len(values) + sum(each.is_kept for each in play.scores))
    slips = sum(not scale.singles[size].holds(each) for each in values)
    if len(values) < 2 or (slips == 1 and scale.usual.holds(median_low(values))):
        return ""
    possible = scale.means[size].widened(headroom)
    if possible.holds(fmean(values)):
        return ""
    return f"its mean is {fmean(values):.0f}, and this edition gives {size} players {possible}"


def _game(play: Play, scale: Scale, account: Account, is_kept: bool) -> RealGame:
    points: dict[int, int] = {}
    texts = [each.text for each in play.scores]
    can_be_nil = is_kept or (scale.can_be_zero and not play.is_logged)
    if not can_be_nil and all(not each or number_in(each) == 0 for each in texts):
        raise _Flaw(play.row, "it has no scores")
    possible = scale.singles[scale.size(sum(number_in(each) != 0 for each in texts))]
    for place, score in enumerate(play.scores):
        number = number_in(score.text, is_score=True)
        if is_blank(score.text):
            whose = f" in cell {score.cell}" if score.cell else f" for {shown(score.under)}"
            raise _Flaw(score.row, f"the score is missing{whose}", "give it")
        if number is None or number % 1 or abs(number) > MAX_SCORE:
            advice = "open and save the workbook" if score.text.startswith("=") else "correct it"
            raise _Flaw(score.row, f"{score} is not a whole number of points", advice)
        if not (is_kept or score.is_kept or possible.holds(number)):
            where = f"cell {score.cell}"
            if number == 0 and not play.is_logged:
                why = "nobody scores 0, so this player was absent"
                if account.leaves_out(where, f"0 under {score.under}", why):
                    continue
            elif not (score.cell and account.keeps(where)):
                cause = f"{score} is beyond this edition's scores, {possible}"
                raise _Flaw(score.row, cause, f'correct it, keep it with --keep "{where}"')
        points[place] = int(number)
    _check_size(play, [play.scores[place] for place in points], scale)
    order = _seating(play, list(points), account)
    scores = [play.scores[place] for place in order or points]
    starters = [place for place, score in enumerate(scores) if score.starts]
    return RealGame(
        row=play.row,
        scores=tuple(points[place] for place in order or points),
        seated=bool(order),
        sources=play.sources,
        starter=starters[0] if len(starters) == 1 and not order else None,
        people=tuple(each.name for each in scores) if any(each.name for each in scores) else (),
    )


def _check_size(play: Play, scores: Sequence[Score], scale: Scale) -> None:
    found = f"the game has {len(scores)} score{'s' * (len(scores) != 1)}"
    is_in_one_row = len({each.row for each in scores}) == 1
    seen: dict[str, Score] = {}
    for each in scores:
        # Seats say it best: a table of programs has one name several times.
        kind, key = ("player", each.name) if is_blank(each.seat) else ("seat", each.seat)
        first = seen.setdefault(kind + folded(key), each)
        if key and first is not each and not play.is_logged:
            cause = f"the game already has the {kind} {shown(key)}, in row {first.row}"
            raise _Flaw(each.row, cause, "correct one, give each game a name of its own")
    if len(scores) not in PLAYER_COUNTS:
        advice = "correct it" if is_in_one_row else "give each game a name of its own"
        if len(scores) > max(PLAYER_COUNTS) and is_in_one_row:
            titles = ", ".join(shown(each.under) for each in scores)
            advice = f"of {titles}, name with --ignore each that is no player"
        raise _Flaw(play.row, f"{found}, but a game has {PLAYER_RANGE}", advice)
    if play.stated_players not in (None, len(scores)):
        raise _Flaw(play.row, f"{found}, but says that {play.stated_players} played")
    try:
        scale.edition.check_players(len(scores))
    except InputError as error:
        raise _Flaw(play.row, f"{found}: {error}", "name another edition") from None


def _seating(play: Play, places: Sequence[int], account: Account) -> list[int]:
    """The scores' places from the first player on. Empty if the seats are not all known."""
    texts = {place: play.scores[place].seat for place in places}
    if all(map(is_blank, texts.values())):
        return []
    seats = {
        place: number_in(re.sub(r"^seat ?|^#|(st|nd|rd|th)$", "", folded(text))) or 0
        for place, text in texts.items()
    }
    order = sorted(places, key=seats.__getitem__)
    for seat, place in enumerate(order, 1):
        if seats[place] == seat:
            continue
        given = ", ".join(shown(text) for text in texts.values())
        cause = f"its seats must be 1 to {len(places)}, once each, but are {given}"
        if not play.is_logged:
            odd = play.scores[order[-1] if seats[place] > seat else place]
            raise _Flaw(odd.row, f"{cause}: see {odd}")
        for first in (each for each in places if seats[each] == 1):
            play.scores[first] = play.scores[first]._replace(starts=True)
        account.note(f"seats of {play.where}", play.what, cause)
        return []
    first = next((turn for turn, place in enumerate(order) if play.scores[place].starts), 0)
    return order[first:] + order[:first]


def _without_false_seats(games: list[RealGame], account: Account) -> list[RealGame]:
    seated = [list(game.scores) for game in games if game.seated and len(game.scores) > 2]
    why = "the scores fall from seat 1 on in every game, as finishing places do"
    is_ranked = len(seated) > 2 and all(each == sorted(each, reverse=True) for each in seated)
    if is_ranked and account.leaves_out("seats", "the order of the seats", why):
        return [game.model_copy(update={"seated": False}) for game in games]
    return games
