"""A run, as a notebook sees it."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from tajsim.analyses.estimate import GAMES_INDEX, OF_DEALS, estimate, keys_of
from tajsim.analyses.results import Findings
from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.runs.ledger import Ledger
from tajsim.simcore.runs.store import Store
from tajsim.simcore.runs.trial import Outcomes

_VISIT_INDEX = "visit_row"

Source = tuple[Ledger, Store | None]


class Run:
    """An experiment's results. Each key of its command's JSON is an attribute.

    `games`, `deals` and `visits` are the stored rows, read whole when first used. The number of
    games is `facts["games"]`.

    Args:
        findings: What was found. A run is made by a command or by `load`, not by hand.
        sources: The account and the folder of each run that is pooled in this one.
        outcomes: What was played.
    """

    def __init__(self, findings: Findings, sources: Sequence[Source], outcomes: Outcomes):
        self._findings, self._sources, self._outcomes = findings, sources, outcomes
        self.command, self.files = findings.command, findings.files
        self.arms = [arm for outcome in outcomes.values() for arm in outcome.arms]
        self.seeds = [ledger.manifest.seed for ledger, _ in sources]
        self.partial = not all(ledger.complete for ledger, _ in sources)
        inner = findings.parts
        self.tables = findings.tables | {
            f"{label}_{name}": table
            for label, part in inner.items()
            for name, table in part.tables.items()
        }
        self.facts: dict[str, Any] = {
            "command": self.command,
            "seed": self.seeds[0],
            **({"seeds": self.seeds} if len(sources) > 1 else {}),
            "games": outcomes.games,
            "partial": self.partial,
            **findings.facts,
            **({"parts": {label: part.facts for label, part in inner.items()}} if inner else {}),
        }

    def __getattr__(self, name: str) -> Any:
        known = {**vars(self).get("facts", {}), **vars(self).get("tables", {})}
        if name in known:
            return known[name]
        raise AttributeError(unknown("table", name, known))

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.facts, *self.tables})

    def __repr__(self) -> str:
        return f"<{self.command} of {self.facts['games']:,} games: {', '.join(self.tables)}>"

    @property
    def folders(self) -> list[Path]:
        """Where its games are stored, as seen from the current folder."""
        return [store.folder for _, store in self._sources if store]

    def to_json(self) -> str:
        """The document that `--json` prints. A missing or infinite value is null."""
        tables = {name: table.to_dict("records") for name, table in self.tables.items()}
        return json.dumps(_plain(self.facts | tables), allow_nan=False)

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game and seat. Where editions are compared, `variant` names each."""
        games = self._labelled(self._read("games"))
        return games.set_axis(games.index.astype(GAMES_INDEX))

    @cached_property
    def deals(self) -> pd.DataFrame:
        """A row for each arm and deal."""
        deals = self._read("deals")
        deals.attrs[OF_DEALS] = True
        return deals

    @cached_property
    def visits(self) -> pd.DataFrame:
        """A row for each game, visit and seat, if the run was played with `detail="visits"`."""
        visits = self._labelled(self._read("visits")).rename_axis(_VISIT_INDEX)
        gained = visits.filter(regex="^points_").sum(axis=1)
        seats = [visits[key] for key in ("seed", "arm", "game", "seat") if key in visits]
        return visits.assign(score=gained.groupby(seats).cumsum())

    def estimate(
        self, metric: Any, by: Any = None, *, rows: pd.DataFrame | None = None
    ) -> pd.DataFrame:
        """The mean of a value, with a 95% interval. All the rows of a deal are one observation.

        Args:
            metric: A column's name, or a Series for some or all rows of `games` or `visits`, or
                one with a value for each game, as from `games.groupby("game")`.
            by: What to group by: a column's name, a Series, or a list of those.
            rows: Your own table, such as a merge of `games` and `deals`, that those come from.
        """
        if rows is None:
            labels = [metric.index.name, *keys_of(metric)] if isinstance(metric, pd.Series) else []
            rows = self.visits if {_VISIT_INDEX, "visit"} & set(labels) else self.games
        needed = ["seed"] * (len(self._sources) > 1) + ["arm", "deal"]
        if not (isinstance(rows, pd.DataFrame) and {*needed} <= {*rows} and rows.index.is_unique):
            raise InputError(f"rows must be a table with the columns {needed}, and a unique index")
        arms = self._sources[0][0].manifest.arms
        first = rows["arm"].map({n: arm.first_deal for n, arm in enumerate(arms, 1)})
        block = rows["arm"].map({n: arm.deals_per_observation for n, arm in enumerate(arms, 1)})
        observations = pd.DataFrame({"deal": rows["deal"] - (rows["deal"] - first) % block})
        if "seed" in rows:
            observations["seed"] = rows["seed"]
        return estimate(rows, observations, metric, by)

    def _labelled(self, rows: pd.DataFrame) -> pd.DataFrame:
        if not self._findings.arm_labels:
            return rows
        labels = pd.DataFrame.from_dict(self._findings.arm_labels, "index")
        return rows.join(labels, on="arm")

    def _read(self, table: str) -> pd.DataFrame:
        import pyarrow.parquet as pq

        frames = []
        for ledger, store in self._sources:
            if store is None:
                raise InputError(f'this run kept only its summary; pass run="FOLDER" for {table}')
            paths = [str(files[table]) for files in store.files_of(ledger.spans) if table in files]
            if not paths:
                hint = '; play it with detail="visits"' if table == "visits" else ""
                raise InputError(f"{store.folder} has no {table}{hint}")
            frame = pq.ParquetDataset(paths, partitioning=None).read().to_pandas()
            frames.append(
                frame.assign(seed=ledger.manifest.seed) if len(self._sources) > 1 else frame
            )
        return pd.concat(frames, ignore_index=True)


def parts_of(run: Run) -> dict[str, Run]:
    """A study's parts by label, each as the run that its own command would have given."""
    parts = run._findings.parts.items()
    return {label: Run(part, run._sources, run._outcomes.within(label)) for label, part in parts}


def with_tables(run: Run, **tables: pd.DataFrame) -> Run:
    """A copy with other rows or wording in some tables."""
    findings = run._findings._replace(tables=run._findings.tables | tables)
    return Run(findings, run._sources, run._outcomes)


def editions_of(run: Run) -> Mapping[str, Edition]:
    """The edition in force and then its variants, by name."""
    return run._findings.editions or {run.arms[0].edition.name: run.arms[0].edition}


def edition_of(run: Run) -> Edition:
    return next(iter(editions_of(run).values()))


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    is_missing = value is pd.NA or (isinstance(value, float) and not math.isfinite(value))
    return None if is_missing else value
