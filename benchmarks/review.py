"""Holds the figures of `review` and `advise` against games played on, and fits them.

python benchmarks/review.py [--fit] [--scale 1] [--jobs 2] [--players 4] [--judge master] [PART...]

`--fit` first writes analyses/review/calibration.toml, from deals that no check uses.
Run it whenever `master` changes. See docs/playing.md.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
import tomlkit
from scipy.optimize import curve_fit

from tajsim.analyses.review import calibration as calibrating
from tajsim.analyses.review.calibration import STAGES, Calibration, Evidence, Z, noise
from tajsim.analyses.review.from_record import PlayedRecord, play_record
from tajsim.analyses.review.game import habit_of, rate_game
from tajsim.analyses.review.luck import draws, opening_chances, raw_luck
from tajsim.analyses.review.rating import Judge, rated_moves, stream
from tajsim.simcore.box import open_box
from tajsim.simcore.edition import Setup, load_edition
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.chance import STREAMS, random_bits, start_stream
from tajsim.simcore.engine.jit import Array, array_type, entry
from tajsim.simcore.engine.machine import apply, go_on
from tajsim.simcore.engine.pointers import at_address, call_decision, copy_record, on_stack
from tajsim.simcore.engine.sampling import imagine
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    GAME_OVER,
    WHOLE_WIN,
    Mind,
    Rules,
    Secrets,
    Stream,
    Table,
)
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import Move, decode
from tajsim.simcore.position import Position
from tajsim.simcore.progress import Watcher, set_watcher
from tajsim.simcore.records import record_game
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import load, resolve
from tajsim.strategies.master.advice import as_array, final_lead, lead_up
from tajsim.strategies.master.playouts import Desk, chance_and_margin, forecast
from tajsim.strategies.master.stakes import take_stock

YARDSTICKS = ("master", "expert", "greedy", "random")
FITTING, CHECKING = 3, 4  # seeds
REPEATS = 16  # games to the end, after each move of a fork
# The network's forecast after this many visits has a tenth of the final result's noise. It tells
# how the kinds of decision differ, and the judge's error. Final results then set the scale.
SOON = 3
FORKED = 0.1  # of the decisions in a game
THIRDS = dict(zip(STAGES, ("1st", "2nd", "3rd", "3rd"), strict=True))
UNITS = ("chance", "points")

_desk_at, _new_stream = at_address(Desk), on_stack(Stream)
_new_table, _new_secrets = on_stack(Table), on_stack(Secrets)


@entry
def _play_on(
    rules: Rules,
    start: Table,
    secrets: Secrets,
    minds: Annotated[Array, array_type(Mind, 1)],
    seed: int,
    lines: Annotated[Array, array_type(int, 2)],
    results: Annotated[Array, array_type(float, 4)],  # line, final or soon, win or lead, repeat
) -> None:
    """Masters play on after each line. All lines meet the same hidden cards and the same whims."""
    table, guess, cards, chance = _new_table(), _new_secrets(), _new_secrets(), _new_stream()
    seat, desk = start.seat, _desk_at(minds[0].model)
    start_stream(chance, seed, 0, 0)
    for repeat in range(results.shape[3]):
        imagine(rules, start, secrets.hands[seat], seat, chance, guess)
        key = random_bits(chance)
        for line in range(len(lines)):
            copy_record(start, table)
            copy_record(guess, cards)
            for each in range(rules.players):
                minds[each].notes_visit = 0
            apply(rules, table, cards, lead_up(rules, table, cards, lines[line]))
            soon = -1.0, 0.0
            while table.phase != GAME_OVER:
                if table.phase != BETWEEN_VISITS:
                    mind, hand = minds[table.seat], cards.hands[table.seat]
                    turn = table.visit * MAX_SEATS + table.seat
                    start_stream(mind.stream, key, turn, table.plays[table.seat])
                    move = call_decision(mind.decisions[table.phase], rules, table, hand, mind)
                    apply(rules, table, cards, move)
                    continue
                if table.visit + 1 == start.visit + SOON < rules.visits:
                    take_stock(rules, table, desk.survey)
                    forecast(rules, table, cards, desk)
                    soon = chance_and_margin(rules, table, desk, seat)
                go_on(rules, table, cards)
            final = table.win[seat] / WHOLE_WIN, float(final_lead(rules, table, seat))
            soon = final if soon[0] < 0 else soon
            results[line, 0, 0, repeat], results[line, 0, 1, repeat] = final
            results[line, 1, 0, repeat], results[line, 1, 1, repeat] = soon


class Fork(NamedTuple):
    """A decision, with the judge's figures, each yardstick's move, and what came of them."""

    deal: int
    evidence: Evidence
    chosen: list[Move]
    results: dict[int, Array]  # by line; see `_play_on`


class Bench:
    def __init__(self, judge: str = "master", players: int = 4, jobs: int = 1) -> None:
        self.judge, self.jobs = Judge(judge), jobs
        self.box = open_box(load_edition(), players, Setup())
        self.yardsticks = resolve([judge, *YARDSTICKS[1:]])

    def each(self, work: Callable[[int], Iterable[Any]], count: float) -> list[Any]:
        with ThreadPoolExecutor(self.jobs) as pool:
            parts = pool.map(lambda number: list(work(number)), range(max(round(count), 2)))
            return [found for part in parts for found in part]

    def forks(self, seed: int, deal: int) -> Iterator[Fork]:
        """From a table of masters, or in every other deal from a mixed one."""
        box, random = self.box, np.random.default_rng([seed, deal])
        position = Position(box, seed, [deal] * len(STREAMS))
        brains = [load(each, box) for each in self.yardsticks]
        seated = random.choice([0] if deal % 2 else [0, 0, 1, 1, 2], box.players)
        minds = [new_handle(Mind, brains[each].mind) for each in seated]
        asked = [new_handle(Mind, brain.mind) for brain in brains]
        masters = np.array([brains[0].mind] * box.players, Mind.dtype)
        for seat, mind in (*enumerate(minds), *enumerate(asked)):
            steps.take_seat(mind, seat, position.deal)
        records, table = position.records, position.table
        while table.phase != GAME_OVER:
            if table.phase == BETWEEN_VISITS:
                steps.go_on(*records)
                continue
            if random.random() < FORKED and len(position.legal_moves()) > 1:
                for mind in asked:
                    mind.notes_visit = 0
                chosen = [decode(box, table, steps.ask(*records, mind)) for mind in asked]
                evidence = self.judge.evidence([position], int(random.integers(2**62)))
                best, made = _lines(evidence, chosen)
                forked = sorted({best, *made})
                if len(forked) > 1:
                    results = np.empty((len(forked), 2, 2, REPEATS))
                    lines = as_array([evidence.lines.lines[line] for line in forked])
                    _play_on(*records, masters, int(random.integers(2**62)), lines, results)
                    yield Fork(deal, evidence, chosen, dict(zip(forked, results, strict=True)))
            steps.try_move(*records, steps.ask(*records, minds[table.seat]))

    def game(self, seed: int, number: int, *, mixed: bool) -> PlayedRecord:
        order = np.random.default_rng([seed, number]).permutation(len(YARDSTICKS)) * mixed
        lineup = [self.yardsticks[each] for each in np.resize(order, self.box.players)]
        arm = Arm.seated(lineup, name="table", edition=self.box.edition)
        return play_record(record_game(arm, 1, stream(seed, number), load))

    def luck(self, seed: int, games: float) -> pd.DataFrame:
        """Each seat's raw luck, its result, and its stated chance as each visit opens."""

        def seats(number: int) -> Iterator[dict[str, Any]]:
            game = self.game(seed, number, mixed=False)
            drawn, scores = list(draws(game.decisions, self.judge, number)), game.given["scores"]
            chances = opening_chances(drawn, self.judge).values()
            for seat, luck in enumerate(raw_luck(drawn)):
                lead = scores[seat] - max(scores[:seat] + scores[seat + 1 :])
                result = {"lead": lead, "win": game.given["wins"][seat]}
                said = [each[seat].value for each in chances]
                yield {"deal": number, "luck": luck, "chances": said, **result}

        return pd.DataFrame(self.each(seats, games))

    def mixed_tables(self, seed: int, games: float) -> pd.DataFrame:
        """The review of each seat, where the four yardsticks play one another."""
        names = dict(zip((each.name for each in self.yardsticks), YARDSTICKS, strict=True))

        def seats(number: int) -> Iterator[dict[str, Any]]:
            rated = rate_game(self.game(seed, number, mixed=True), None, number, self.judge, 1)
            for seat in rated.seats:
                wrong = sum(d.is_mistake for d in rated.decisions if d.decision.seat == seat.seat)
                more = {"player": names[seat.strategy], "points": seat.points.value}
                yield seat._asdict() | more | {"mistakes": wrong}

        return pd.DataFrame(self.each(seats, games))


def _lines(evidence: Evidence, chosen: Sequence[Move]) -> tuple[int, list[int]]:
    """The judge's best line, and that of each chosen move."""
    worth = evidence.worth()
    made = [max(evidence.lines.after[move], key=worth.__getitem__) for move in chosen]
    return int(worth.argmax()), made


def pairs(forks: Sequence[Fork], calibration: Calibration | None) -> pd.DataFrame:
    """A row for each move that was not the judge's: the best line's figures less that move's."""
    rows = []
    for deal, evidence, chosen, results in forks:
        (best, made), after = _lines(evidence, chosen), evidence.lines.after
        rated = {m.move: m for m in rated_moves(evidence, calibration)} if calibration else {}
        for player, move, line in zip(YARDSTICKS, chosen, made, strict=True):
            if line == best:
                continue
            row = {
                "deal": deal,
                "player": player,
                "habit": habit_of(move, next(m for m in after if best in after[m])),
                "kind": evidence.kind,
                "stage": evidence.stage,
                "third": THIRDS[evidence.stage],
                "per_point": evidence.per_point,
            }
            raw, found = evidence.raw_values()[::-1], results[best] - results[line]
            for number, unit in enumerate(UNITS):
                row[f"{unit}_raw"] = raw[number][best] - raw[number][line]
                for when, differences in zip(("real", "soon"), found[:, number], strict=True):
                    row[f"{unit}_{when}"] = differences.mean()
                    row[f"{unit}_{when}_noise"] = float(noise(differences))
                if rated:
                    stated = rated[move].points if unit == "points" else rated[move].loss
                    row |= {unit: stated.value, f"{unit}_error": (stated.high - stated.value) / Z}
            rows.append(row)
    return pd.DataFrame(rows)


def _share(rows: pd.DataFrame, stated: str, real: str) -> float:
    """Each player counts alike. Otherwise `random`'s large losses would decide the fit."""
    weighted = rows[stated] / (rows[stated] ** 2).groupby(rows.player).transform("mean")
    return float((weighted * rows[real]).sum() / (weighted * rows[stated]).sum())


def fit_losses(forks: Sequence[Fork]) -> dict[str, Any]:
    rows = pairs(forks, None)
    blended = rows[rows.kind != "ending"]
    for unit in UNITS:
        raw, share = f"{unit}_raw", pd.Series(1.0, rows.index)
        # Only fights are common enough to have a share for each stage.
        for _, like in blended.groupby([rows.kind, rows.stage.where(rows.kind == "fight", "")]):
            share[like.index] = _share(like, raw, f"{unit}_soon")
        rows[unit] = share * rows[raw]
        # The judge's own error is what the forks' noise leaves of the residual.
        residual = rows[f"{unit}_soon"] - rows[unit]
        rows[f"{unit}_excess"] = residual**2 - rows[f"{unit}_soon_noise"] ** 2
        # Part of an early gain wears off, as rivals turn on the leader.
        for _, like in rows.loc[blended.index].groupby(rows.third == THIRDS["last"]):
            share[like.index] *= _share(like, unit, f"{unit}_real")
        rows[f"{unit}_share"], rows[unit] = share, share * rows[raw]
    cells, shares = rows.groupby(["kind", "stage"]), defaultdict(dict)
    rows["error"] = cells.points_excess.transform("mean").clip(lower=0) ** 0.5
    for (kind, stage), cell in rows.groupby(["kind", "stage"]).first().iterrows():
        found = {"points": cell.points_share, "chance": cell.chance_share, "error": cell.error}
        shares[kind][stage] = found
    groups = rows.groupby([rows.habit, rows.player.isin(YARDSTICKS[:2])])
    out_by = groups.points_real.sum() / groups.points.sum() - 1
    expected = ((rows.error * rows.per_point) ** 2).sum()
    return {
        "shares": shares,
        "bias": np.average(out_by**2, weights=groups.size()) ** 0.5,
        "chance_error": (rows.chance_excess.sum() / expected) ** 0.5,
        **_fit_odds(forks),
    }


def _fit_odds(forks: Sequence[Fork]) -> dict[str, Any]:
    found = []
    for _, evidence, chosen, results in forks:
        best, _ = _lines(evidence, chosen)
        if evidence.kind != "ending":
            wins = results[best][0, 0]
            found.append((evidence.chances[best].mean(), wins.mean(), noise(wins)))
    stated, real, errors = np.array(found).T

    def mended(chances: Array, *odds: float) -> Array:
        players = forks[0].evidence.players
        return np.array([calibrating.real_chance(each, players, *odds) for each in chances])

    odds, _ = curve_fit(mended, stated, real, (1.0, 0.0))
    chances = mended(stated, *odds)
    excess = ((real - chances) ** 2 - errors**2).sum() / ((chances * (1 - chances)) ** 2).sum()
    return {"odds": list(odds), "odds_error": excess**0.5}


def fit(bench: Bench, scale: float) -> Calibration:
    forks = bench.each(lambda deal: bench.forks(FITTING, deal), 200 * scale)
    numbers = {"judge": Definition.of(bench.judge.strategy).built_in.pinned} | fit_losses(forks)
    seats = bench.luck(FITTING, 800 * scale)
    share = float(np.clip(slope(seats, "luck", "lead")[0], 0.05, 0.95))
    # If the rest of the raw luck is noise, the real luck strays this far from its share.
    error = (share * (1 - share) * seats.luck.var() / bench.box.rules.visits) ** 0.5
    numbers |= {"luck": share, "luck_error": error}
    bench.judge.calibration = Calibration.model_validate(numbers | {"grades": {"master": 1}})
    seats = bench.mixed_tables(FITTING, 16 * scale)
    lost = (seats.points / seats.at_stake).groupby(seats.player).mean()
    return Calibration.model_validate(numbers | {"grades": lost[list(YARDSTICKS)].to_dict()})


def write(calibration: Calibration) -> None:
    def rounded(value: Any) -> Any:
        if isinstance(value, dict):
            table = tomlkit.inline_table() if "error" in value else tomlkit.table()
            table.update({key: rounded(each) for key, each in value.items()})
            return table
        if isinstance(value, tuple):
            return [rounded(each) for each in value]
        return round(value, 3) if isinstance(value, float) else value

    head = "# Written by `python benchmarks/review.py --fit`. calibration.py explains the keys.\n"
    text = head + tomlkit.dumps({k: rounded(v) for k, v in calibration.model_dump().items()})
    Path(calibrating.__file__).with_suffix(".toml").write_text(text, encoding="utf-8")
    calibrating.fitted.cache_clear()


def slope(rows: pd.DataFrame, stated: str, real: str) -> tuple[float, float]:
    """Of real against stated, with a half-width that counts a deal as one observation.

    A loss of 0 should be none, so the line goes through the origin. That of luck has a constant.
    """
    x, y = rows[stated], rows[real] - (rows[real].mean() if stated == "luck" else 0)
    value = (x * y).sum() / (x * x).sum()
    spread = ((x * (y - value * x)).groupby(rows.deal).sum() ** 2).sum() ** 0.5
    return value, Z * spread / (x * x).sum()


def covered(rows: pd.DataFrame, unit: str) -> float:
    """The share of real losses that lie in the stated interval, widened by the forks' own noise."""
    reach = Z * np.hypot(rows[f"{unit}_error"], rows[f"{unit}_real_noise"])
    return float(((rows[f"{unit}_real"] - rows[unit]).abs() <= reach + 1e-9).mean())


def held_out(bench: Bench, deals: float) -> pd.DataFrame:
    forks = bench.each(lambda deal: bench.forks(CHECKING, deal), deals)
    return pairs(forks, bench.judge.calibration)


def losses(bench: Bench, scale: float) -> Iterator[str]:
    rows = held_out(bench, 160 * scale)
    yield "Real loss against stated loss: slope in points; in chance; the intervals' coverage"
    for key in ("third", "player", "habit"):
        for name, own in rows.groupby(key):
            found = [slope(own, unit, f"{unit}_real") for unit in ("points", "chance")]
            slopes = "  ".join(f"{value:.2f} ±{error:.2f}" for value, error in found)
            shares = f"{covered(own, 'points'):.0%} {covered(own, 'chance'):.0%}"
            means = f"stated {own.points.mean():.2f}, real {own.points_real.mean():.2f}"
            yield f"  {key:7}{name:22}{len(own):6,} moves  {slopes}  {shares}  {means}"


def luck(bench: Bench, scale: float) -> Iterator[str]:
    seats = bench.luck(CHECKING, 400 * scale)
    seats["luck"] *= bench.judge.calibration.luck
    value, error = slope(seats, "luck", "lead")
    yield f"Final lead against luck: slope {value:.2f} ±{error:.2f}"
    yield f"  luck: mean {seats.luck.mean():.2f}, deviation {seats.luck.std():.1f}"
    yield f"  lead: deviation {seats.lead.std():.1f}"
    said = seats.explode("chances").astype(float)
    bands = said.groupby(pd.cut(said.chances, [-1, 0.1, 0.3, 0.6, 1]), observed=True)
    for band in bands[["chances", "win"]].mean().itertuples():
        yield f"Seats whose chance as a visit opened averaged {band.chances:.1%} won {band.win:.1%}"


def grades(bench: Bench, scale: float) -> Iterator[str]:
    seats = bench.mixed_tables(CHECKING, 12 * scale)
    for player in YARDSTICKS:
        own = seats[seats.player == player]
        lost = f"{own.points.mean():.1f} ±{Z * own.points.sem():.1f} points"
        graded = f"graded as itself in {(own.grade == player).sum()} of {len(own)}"
        yield f"{player} lost {lost} a game, with {own.mistakes.mean():.1f} mistakes; {graded}"


PARTS = {part.__name__: part for part in (losses, luck, grades)}


class Quiet(Watcher):
    """A kind of its own, so that no progress bar takes its place."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--fit", action="store_true", help="write the calibration first")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of games")
    parser.add_argument("--players", type=int, default=4, choices=range(2, 6))
    parser.add_argument("--judge", default="master")
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    if not set(given.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    if given.fit and (given.players != 4 or given.scale < 0.5):
        parser.error("a fit needs four players, and a scale of 0.5 or more")
    set_watcher(Quiet())
    if given.fit:
        write(fit(Bench(given.judge, given.players, given.jobs), given.scale))
    bench = Bench(given.judge, given.players, given.jobs)
    for name in given.parts or PARTS:
        for line in PARTS[name](bench, given.scale):
            print(line, flush=True)


if __name__ == "__main__":
    main()
