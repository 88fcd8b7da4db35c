"""`rebalance`: the smallest change that evens the seats, or meets another goal."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any, ClassVar, Self, Unpack

import pandas as pd

from tajsim.analyses.editions import changes
from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.lab.budget import budget
from tajsim.analyses.lab.choosing import Goal, candidates_of, candidates_table, choose
from tajsim.analyses.lab.effects import of_arm, rate_spread, seats_table
from tajsim.analyses.lab.handicaps import Handicap, Search
from tajsim.analyses.lab.measures import CARDS, CARELESS, MeasureKeys, all_measures
from tajsim.analyses.lab.retuning import Retune, retuning, retuning_work, with_practice
from tajsim.analyses.lab.seating import (
    MASTER,
    Lineup,
    game_cost,
    names,
    plans_for,
    share_of,
    skill_for,
)
from tajsim.analyses.lab.sweep import Panel, Sweep, tables_of
from tajsim.analyses.lab.variants import BASELINE, Variant, Vary, with_rules
from tajsim.analyses.request import FileOptions, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.simcore.edition import Edition, edition_toml
from tajsim.simcore.edition.rules import CHOICES
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.outputs import check_writable, save
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes

FIX, FILE = "fix", "rebalanced.toml"
_SEARCH, _CONFIRM, _REMEDIES = "search", "confirmation", "remedies"
_SHARES = {_SEARCH: 45, _CONFIRM: 25, _REMEDIES: 30}
_COLUMNS = ["table", "remedy", "spread", "low", "high", "best_seat", "worst_seat"]


class Rebalance(Experiment):
    """`games` is the total. Without `candidates`, it searches for a handicap."""

    command: ClassVar[str] = "rebalance"

    lineup: Lineup
    edition: Edition
    games: int
    skill: Lineup = ()  # the strong and the weak player, at whose tables the fix is tried too
    plans: Lineup = ()
    goal: Goal = Goal()
    candidates: tuple[Variant, ...] = ()
    retune: Retune | None = None
    out: str | None = None
    measures: MeasureKeys

    @classmethod
    def of(cls, lineup: Lineup, edition: Edition, games: int) -> Self:
        sides: dict[str, Any] = {"skill": skill_for(lineup), "measures": all_measures(edition)}
        return cls(lineup=lineup, edition=edition, games=games, **sides)

    def design(self, runner: Runner) -> None:
        searching = runner.within(_SEARCH)
        if self.candidates:
            fixed = choose(searching, self.goal, self._selection()).edition
        else:
            # The same tuning as the baseline's below, so it is played only once.
            (arm,) = self._confirmation(None).retuned_arms(runner.within(_CONFIRM))[0]
            fixed = Search(searching, arm).find(self._games_for(_SEARCH))
        self._confirmation(fixed).play(runner.within(_CONFIRM))
        if self._games_for(_REMEDIES):
            self._remedies(fixed).play(runner.within(_REMEDIES))

    def findings(self, outcomes: Outcomes) -> Findings:
        confirmed, panel = outcomes.within(_CONFIRM), self._confirmation(None).panels[0]
        fixed, players = self._fixed(confirmed), len(self.lineup)
        sweep = self._confirmation(fixed)
        effects = sweep.effects(confirmed)
        row = effects.set_index("metric").loc[self.goal.metric]
        before, after = (
            {"estimate": row[side], "low": row[f"{side}_low"], "high": row[f"{side}_high"]}
            for side in ("baseline", "value")
        )
        rules, altered = fixed.rules_for(players), changes(self.edition, fixed, players)
        table = [panel.arm.lineup[taker] for taker in panel.arm.tables[0]]
        settings = [f"players.{players}." * each.startswith("rules.") + each for each in altered]
        facts = {
            "players": players,
            "lineup": names(self.plans if panel.label == "plans" else table),
            **{key: list(getattr(rules, key)) for key in Handicap._fields},
            "changed": bool(altered),
            "settings": settings,
            "out": self.out,
            "goal": {**self.goal.model_dump(), "is_rate": bool(row["is_rate"])},
            "before": before,
            "after": after,
            "verdict": self.goal.verdict(after),
            **sweep.preparation(confirmed),
            "skill": names(self.skill),
        }
        if self.candidates:  # All of them were tested, whichever was chosen.
            tested = self._selection().preparation(outcomes.within(_SEARCH))
            facts |= {key: tested[key] for key in ("untrained", "unseen")}
        sums = confirmed[panel.label].sums["seats"]
        seats = {name: seats_table(of_arm(sums, n)) for n, name in enumerate((BASELINE, FIX))}
        tables = {
            "seats": pd.concat(seats, names=["edition"]).reset_index(0).reset_index(drop=True),
            "effects": effects,
            "remedies": pd.DataFrame(columns=_COLUMNS),
        }
        if self._games_for(_REMEDIES):
            tables["remedies"] = _remedies_table(self._remedies(fixed), outcomes.within(_REMEDIES))
        if self.candidates:
            selected = outcomes.within(_SEARCH)
            tables["candidates"] = candidates_table(self.goal, self._selection(), selected)
        files = {FILE: edition_toml(fixed, whole=False)}
        return sweep.findings(facts, tables, confirmed)._replace(files=files)

    def work(self) -> float:
        arm = self.panel("select").arm
        searching = self._games_for(_SEARCH) * game_cost(arm)
        tunings = (1 + len(self.candidates)) * bool(self.candidates)
        others = self._remedies(self.edition).work if self._games_for(_REMEDIES) else 0.0
        confirming = self._confirmation(self.edition).work
        return searching + tunings * retuning_work(arm, self.retune) + confirming + others

    def precision(self) -> str:
        found = rate_precision(self._games_for(_CONFIRM) / 2, 1 / len(self.lineup))
        return f"confirmed win rates within {found}"

    def destinations(self) -> Mapping[str, str]:
        return {} if self.out is None else {FILE: self.out}

    def panel(self, purpose: str, games: float = 1) -> Panel:
        """The table at which the goal is measured."""
        return self.goal.panel(self._tables(purpose)).playing(games)

    def _fixed(self, confirmed: Outcomes) -> Edition:
        return confirmed[self._confirmation(None).panels[0].label].arms[-1].edition

    def _tables(self, purpose: str) -> list[Panel]:
        fields = {"edition": self.edition, "first_deal": first_deal(purpose)}
        return tables_of(self.lineup, self.plans, self.skill, self.measures, **fields)

    def _measuring(self, purpose: str, games: float) -> list[Panel]:
        """The goal's table, with the measures of a whole game if it plays the game as it is."""
        goal, own = self.panel(purpose, games), self._tables(purpose)[0]
        if goal.label in (CARDS, CARELESS):
            return [goal] if purpose == "select" else [own.playing(games / 4), goal]
        whole = (key for key in own.measures if key in self.measures)
        return [goal._replace(measures=tuple(dict.fromkeys((*goal.measures, *whole))))]

    def _games_for(self, part: str) -> float:
        shares = dict(_SHARES)
        shares[_REMEDIES] *= bool(self.skill) and self.goal.metric == "seat_spread"
        return self.games * shares[part] / sum(shares.values())

    def _selection(self) -> Sweep:
        games = self._games_for(_SEARCH) / (1 + len(self.candidates))
        return Sweep(self._measuring("select", games), self.candidates, self.retune)

    def _confirmation(self, fixed: Edition | None) -> Sweep:
        fixes = [] if fixed is None else [Variant(name=FIX, edition=fixed)]
        return Sweep(self._measuring("confirm", self._games_for(_CONFIRM) / 2), fixes, self.retune)

    def _remedies(self, fixed: Edition) -> Sweep:
        players = len(self.lineup)
        fixes = [Variant(name=FIX, edition=fixed)] * bool(changes(self.edition, fixed, players))
        return _other_remedies(self.edition, players, self.skill, fixes, self._games_for(_REMEDIES))


def rebalance(
    *strategies: object,
    games: int | None = None,
    out: FilePath | None = None,
    vary: Vary = (),
    goal: str = "seats",
    retune: bool = False,
    retune_games: int | None = None,
    players: int | None = None,
    **options: Unpack[FileOptions],
) -> Run:
    """Find the smallest handicap that evens the seats, confirm it, and write it to `out`.

    The tables are `seats`, `remedies`, `effects` and, with `vary`, `candidates`.

    Args:
        out: The edition to write, a .toml file.
        vary: Choose among these values instead, as for `whatif`, or those near a bare key's own.
        goal: What `vary` should even out: "seats", "plans", "cards" or "METRIC=TARGET".
    """
    request, aim = Request(options), Goal.read(goal)
    lineup = with_practice(request.seats(strategies, players, MASTER), retune, retune_games)
    candidates = candidates_of(request.edition, len(lineup), vary or ())
    if aim != Goal() and not candidates:
        raise InputError("a handicap only evens the seats; for this goal, name keys with --vary")
    if out is not None:
        _check_out(Path(out))
    aims = {"goal": aim, "candidates": candidates, "plans": plans_for(lineup) if candidates else ()}
    experiment = Rebalance.of(lineup, request.edition, 1).model_copy(update=aims)
    games, arm = budget(games, experiment, lineup), experiment.panel("select").arm
    tuning = retuning(retune, retune_games, arm.lineup, arm.players, games)
    rest = {"games": games, "retune": tuning, "out": None if out is None else str(out)}
    run = request.conduct(experiment.model_copy(update=rest))
    if out is not None:
        watcher().note(f"Wrote {save(out, run.files[FILE])}.")
    return run


def _check_out(out: Path) -> None:
    if out.suffix.lower() != ".toml":
        raise InputError(f"cannot write an edition to {out}: the name must end in .toml")
    check_writable(out)


def _other_remedies(
    edition: Edition, players: int, pair: Lineup, fixes: Sequence[Variant], games: float
) -> Sweep:
    """The fix beside the rules for who starts, at tables of each of `pair` and of both."""
    rules = edition.rules_for(players)
    key = "start_player" if rules.turn_order == "clockwise" else "turn_order"  # which overrides it
    others = [
        Variant(name=f"{key}={rule}", edition=with_rules(edition, players, **{key: rule}))
        for rule in CHOICES[key]
        if rule != getattr(rules, key)
    ]
    variants = [*fixes, *others]
    tables = {each.name: [each] * players for each in pair[::-1]}
    tables["mixed"] = list(islice(cycle(pair[::-1]), players))
    panels = []
    for name, seats in tables.items():
        arm = Arm.seated(seats, name=name, edition=edition, first_deal=first_deal("confirm", 1))
        deals = share_of(arm, games / len(tables) / (1 + len(variants)))
        panels.append(Panel(name, arm, deals, ("seats",)))
    return Sweep(panels, variants)


def _remedies_table(sweep: Sweep, outcomes: Outcomes) -> pd.DataFrame:
    rows = []
    for panel in sweep.panels:
        for number, remedy in enumerate(sweep.editions):
            seats = of_arm(outcomes[panel.label].sums["seats"], number)
            ends = (int(seats.values.argmax()) + 1, int(seats.values.argmin()) + 1)
            rows.append((panel.label, remedy.name, *map(float, rate_spread(seats)), *ends))
    return pd.DataFrame(rows, columns=_COLUMNS)
