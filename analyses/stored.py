"""`analyse` and `resume`: what is done with a run after it was played."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Unpack

from tajsim.analyses import results
from tajsim.analyses.loading import how_to_play_afresh, load_manifest, stored_experiment
from tajsim.analyses.replay import check_unchanged
from tajsim.analyses.request import ExportOptions, carry_out, saying_how_to_go_on, start_workers
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.guard import real_path
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.outputs import save
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.ledger import Ledger
from tajsim.simcore.runs.manifest import MANIFEST, RUN_FORMAT, Manifest
from tajsim.simcore.runs.store import Store
from tajsim.simcore.runs.sums import merge
from tajsim.simcore.runs.trial import NotPlayed, Outcome, Outcomes
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import check_stored


def analyse(*runs: FilePath, **exporting: Unpack[ExportOptions]) -> Run:
    """Open a stored run, or several of the same arms with different seeds as one.

    Nothing is played, and no code in a run is executed.

    Args:
        runs: The folders of stored runs.
    """
    if not runs:
        raise InputError("name at least one stored run")
    stores = [Store(folder) for folder in runs]
    manifests = [load_manifest(store.folder) for store in stores]
    _check_poolable(stores, manifests)
    sources = [(_open(store, each), store) for store, each in zip(stores, manifests, strict=True)]
    outcomes = _pooled([ledger.outcomes for ledger, _ in sources])
    is_whole = len(runs) == 1 and sources[0][0].complete
    try:
        if stored := is_whole and stores[0].read_results(manifests[0]):
            return Run(results.from_bytes(stored), sources, outcomes)
        first, *others = map(stored_experiment, manifests)
        return Run(first.pooled_with(others).results(outcomes), sources, outcomes)
    except NotPlayed as error:
        if how_to_play_afresh(manifests[0]):  # It will never have tables, but it has its rows.
            return Run(Findings({}, {}, command=manifests[0].command), sources, outcomes)
        raise InputError(f"{runs[0]} is partial: {error}. {stores[0].how_to_go_on}") from None
    except (LookupError, ValueError, TypeError, ArithmeticError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            f"{runs[0]} cannot be analysed: its stored games do not fit its {MANIFEST} ({error!r})"
        ) from error


load = analyse


def _open(store: Store, manifest: Manifest) -> Ledger:
    contents = store.inspect(manifest)
    ledger = Ledger(manifest, contents)
    if contents.damaged:
        watcher().warn(f"{store.folder} is damaged. Left out: {_some(contents.damaged)}.")
    if not ledger.complete:
        watcher().warn(
            f"{store.folder} is partial: it holds {ledger.outcomes.games:,} games, and others are "
            f"missing or were never played. {how_to_play_afresh(manifest) or store.how_to_go_on}"
        )
    return ledger


def _pooled(runs: Sequence[Outcomes]) -> Outcomes:
    pooled = Outcomes()
    for outcomes in runs:
        for label, more in outcomes.items():
            if before := pooled.get(label):
                deals, sums = before.deals + more.deals, merge(before.sums, more.sums)
                more = Outcome(before.arms, before.numbers, deals, sums)
            pooled[label] = more
    return pooled


def _some(chunks: list[Path]) -> str:
    others = f" and {len(chunks) - 1:,} more" if len(chunks) > 1 else ""
    return f"the chunk {chunks[0].name}{others}"


def _check_poolable(stores: list[Store], manifests: list[Manifest]) -> None:
    first, seeds = manifests[0], {manifests[0].seed: stores[0].folder}
    for store, other in zip(stores[1:], manifests[1:], strict=True):
        reason = _incompatibility(first, other)
        if other.seed in seeds and not reason:
            reason = (
                f"it overlaps {seeds[other.seed]}: both play the same deals of seed {other.seed}"
            )
        if not (reason or all(stored_experiment(each).can_pool() for each in (first, other))):
            reason = f"what this `{first.command}` played depended on its own results"
        if reason:
            raise InputError(f"{store.folder} cannot be analysed with {stores[0].folder}: {reason}")
        seeds[other.seed] = store.folder


def _incompatibility(first: Manifest, other: Manifest) -> str | None:
    if first.command != other.command:
        return f"one is from `{other.command}` and the other from `{first.command}`"
    if first.rules_version != other.rules_version:
        return "they were played under different versions of the rules"
    if [trial.label for trial in first.trials] != [trial.label for trial in other.trials]:
        return "they have different arms"
    for mine, theirs in zip(first.arms, other.arms, strict=False):
        aspects = {
            "numbers of players": mine.players != theirs.players,
            "editions": mine.edition != theirs.edition,
            "strategies": _identities(mine) != _identities(theirs),
            "setups": mine.setup != theirs.setup,
            "seating or streams": mine.model_copy(update={"lineup": theirs.lineup}) != theirs,
        }
        if differing := [aspect for aspect, differs in aspects.items() if differs]:
            return f"they have different {differing[0]}"
    return "they have different arms" if len(first.arms) != len(other.arms) else None


def _identities(arm: Arm) -> list[object]:
    """Its expected cost, where its file was and whether it was compiled change no game."""
    definitions = map(Definition.of, arm.lineup)
    return [
        (strategy.name, each.model_dump(exclude={"code"}), each.code and each.code.digest)
        for strategy, each in zip(arm.lineup, definitions, strict=True)
    ]


def resume(
    run: FilePath,
    *,
    games: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    trust_code: bool = False,
    **exporting: Unpack[ExportOptions],
) -> Run:
    """Finish an interrupted run, play its damaged chunks again, or extend it to `games` in all.

    A plug-in's file must be unchanged, unless `trust_code` lets the stored copy be executed.

    Args:
        run: The folder of a stored run.
        games: Extend the run to this many in all.
    """
    store = Store(run)
    load_manifest(store.folder)
    store.claim()
    try:
        manifest = load_manifest(store.folder)
        manifest.check_rules("resume")
        if advice := how_to_play_afresh(manifest):
            if games is None and Ledger(manifest, store.inspect(manifest)).complete:
                return analyse(run)
            raise InputError(advice)
        vet = partial(check_stored, trust_code=trust_code)
        for strategy in {strategy for arm in manifest.arms for strategy in arm.lineup}:
            vet(strategy)
        experiment = stored_experiment(manifest)
        if games is not None:
            longer = experiment.extended(count_of_games(games))
            if longer.work() < experiment.work():
                raise InputError(f"{store.folder} was begun with more than {games:,} games")
            experiment = longer
        manifest.format, manifest.options = RUN_FORMAT, experiment.model_dump(mode="json")
        manifest.finished, manifest.results = False, ""
        with closing(start_workers(jobs, scheduler)) as workers:
            with saying_how_to_go_on(store):
                contents = store.inspect(manifest)
                check_unchanged(manifest, contents)
                store.keep_only(contents)
            if contents.damaged:
                watcher().note(f"Playing again what is damaged: {_some(contents.damaged)}.")
            finished = carry_out(experiment, Ledger(manifest, contents), workers, store, vet)
    finally:
        store.release()
    for name, path in experiment.destinations().items():
        _deliver(finished, name, Path(path))
    return finished


def _deliver(run: Run, name: str, path: Path) -> None:
    """The run may be a stranger's, so it can only add a TOML file below the current folder."""
    real = real_path(path)
    is_safe = real.suffix == ".toml" and real.is_relative_to(Path.cwd().resolve())
    if name not in run.files:
        return
    if is_safe and not real.exists():
        watcher().note(f"Wrote {save(path, run.files[name])}.")
    else:
        watcher().note(f"{path} is left as it is. To get {name}, add --out FOLDER.")
