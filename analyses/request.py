"""The options that every playing command shares, and the way from them to a finished run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import TypedDict

from tajsim.analyses import results
from tajsim.analyses.adapting.teacher import Teacher
from tajsim.analyses.editions import changes
from tajsim.analyses.experiment import Experiment
from tajsim.analyses.house_rules import warn_of_idle_rules
from tajsim.analyses.run import Run
from tajsim.simcore.edition import EditionSource, Settings, load_edition
from tajsim.simcore.errors import InputError, StrategyError, TajsimError, unknown
from tajsim.simcore.files import FilePath
from tajsim.simcore.numbers import choose_seed, whole_number
from tajsim.simcore.progress import duration, watcher
from tajsim.simcore.runs.interruption import advising
from tajsim.simcore.runs.ledger import Ledger
from tajsim.simcore.runs.manifest import Manifest
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.store import Store
from tajsim.simcore.runs.workers import Threads, Workers
from tajsim.simcore.strategy import Strategy
from tajsim.simcore.words import PLAYER_COUNTS
from tajsim.strategies.loading import load, resolve

DEFAULT_STRATEGY, DEFAULT_PLAYERS = "expert", 4
_LONG_JOB = 5  # seconds


class PlayOptions(TypedDict, total=False):
    """What every command that plays games takes."""

    edition: EditionSource
    set: Settings
    seed: int | None
    jobs: int | None
    run: FilePath | None
    scheduler: str | None
    plain_python: bool


class ExportOptions(TypedDict, total=False):
    """`reports.functions` takes these out before the call, and writes the run's tables after it."""

    out: FilePath | None
    format: str | None
    overwrite: bool


class Options(PlayOptions, ExportOptions):
    """The options of a command whose `out` is a folder of tables."""


class FileOptions(PlayOptions, total=False):
    """The options of a command whose `out` is its own file, so that the folder is `tables`."""

    tables: FilePath | None
    format: str | None
    overwrite: bool


class Request:
    """A command's shared options, checked before anything is played or written."""

    def __init__(self, options: PlayOptions) -> None:
        for name in options.keys() - PlayOptions.__annotations__.keys():
            raise InputError(unknown("option", name, PlayOptions.__annotations__))
        self._options = options
        self.edition = load_edition(options.get("edition"), options.get("set") or ())
        self.seed = choose_seed(options.get("seed"))
        folder = options.get("run")
        self._store = None if folder is None else Store(folder)
        if self._store:
            self._store.check_unused()

    def strategies(self, specs: Sequence[object]) -> list[Strategy]:
        """Resolve all of a command's strategies in one call, so that their names stay apart."""
        try:
            return resolve(specs, plain_python=self._options.get("plain_python", False))
        except InputError as error:
            for file in (each for each in specs if _is_edition_file(each)):
                if str(file) in str(error):
                    raise InputError(
                        f"{file} is an edition, not a strategy. Play it with --edition, or in "
                        "whatif and report, compare it with --variant"
                    ) from None
            raise

    def players(self, players: int | None) -> int:
        given = DEFAULT_PLAYERS if players is None else players
        count = whole_number("players", given, min(PLAYER_COUNTS), max(PLAYER_COUNTS))
        self.edition.check_players(count)
        return count

    def seats(
        self, specs: Sequence[object], players: int | None, default: str = DEFAULT_STRATEGY
    ) -> tuple[Strategy, ...]:
        """A strategy for each player, from one for each or one for all."""
        if len(specs) == 1 and isinstance(specs[0], list | tuple):
            specs = specs[0]
        strategies = tuple(self.strategies(specs or [default]))
        if len(strategies) == 1:
            return strategies * self.players(players)
        if len(strategies) not in PLAYER_COUNTS:
            raise InputError(
                f"the game is for {min(PLAYER_COUNTS)} to {max(PLAYER_COUNTS)} players, but "
                f"{len(strategies)} strategies were given; "
                "give one for each player, or one for all"
            )
        if self.players(len(strategies) if players is None else players) != len(strategies):
            raise InputError(f"{len(strategies)} strategies were given for {players} players")
        return strategies

    def conduct(self, experiment: Experiment) -> Run:
        options = experiment.model_dump(mode="json")
        ledger = Ledger(Manifest(seed=self.seed, command=experiment.command, options=options))
        store = self._store
        with ExitStack() as stack:
            workers = start_workers(self._options.get("jobs"), self._options.get("scheduler"))
            stack.enter_context(closing(workers))
            if store:
                stack.callback(store.release)
            if self._options.get("seed") is None:
                watcher().note(f"Seed {self.seed}.")
            return carry_out(experiment, ledger, workers, store)


def _is_edition_file(spec: object) -> bool:
    with suppress(InputError):
        standard = load_edition()
        if str(spec).lower().endswith(".toml"):
            return bool(changes(standard, load_edition(str(spec), base=standard), DEFAULT_PLAYERS))
    return False


def start_workers(jobs: int | None, scheduler: str | None) -> Workers:
    if scheduler is None:
        return Threads(jobs)
    from tajsim.simcore.runs.cluster import Cluster

    return Cluster(scheduler, jobs)


def carry_out(
    experiment: Experiment,
    ledger: Ledger,
    workers: Workers,
    store: Store | None,
    vet: Callable[[Strategy], None] = lambda strategy: None,
) -> Run:
    """Play whatever the ledger lacks."""
    work, teacher = experiment.work(), Teacher(workers, ledger.manifest.arms)
    seconds = (work - ledger.work_done) / workers.jobs / 1e6
    if seconds >= _LONG_JOB:
        watcher().note(f"Expect about {duration(seconds)}, and {experiment.precision()}.")
    watcher().begin(experiment.command, work)
    with saying_how_to_go_on(store):
        try:
            experiment.design(Runner(ledger, workers, store, load, vet, teacher))
        finally:
            watcher().end()
        ledger.manifest.finished = True
        if store:
            store.write_manifest(ledger.manifest)
        findings = experiment.results(ledger.outcomes)
        if store:
            store.write_results(ledger.manifest, results.to_bytes(findings))
    run = Run(findings, [(ledger, store)], ledger.outcomes)
    warn_of_idle_rules(run.tables)
    return run


@contextmanager
def saying_how_to_go_on(store: Store | None) -> Iterator[None]:
    """After Ctrl-C, or a failure that is neither the input's fault nor a strategy's."""

    def advice() -> str:
        if store is None:
            return "Nothing was stored; a run that is given --run FOLDER can be resumed."
        return store.how_to_go_on if store.can_be_resumed else "Nothing had been played yet."

    try:
        with advising(advice):
            yield
    except (InputError, StrategyError):
        if store:
            store.discard_if_empty()
        raise
    except TajsimError as error:
        if store and store.can_be_resumed:
            error.args = (f"{str(error).rstrip('.')}. {store.how_to_go_on}",)
        raise
