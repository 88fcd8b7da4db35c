"""`simulate`: one line-up, many games."""

from typing import ClassVar, Self, Unpack

from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.request import Options, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.analyses.summary import summarise, summary_tables
from tajsim.simcore.edition import SetupSource, load_setup
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial

SEATINGS, DETAILS = ("rotate", "fixed"), ("visits",)


class Simulation(Experiment):
    command: ClassVar[str] = "simulate"

    arm: Arm
    games: int
    visits: bool = False

    @property
    def trial(self) -> Trial:
        deals = self.arm.deals_for(self.games)
        return Trial("games", (self.arm,), deals, summarise, stores_visits=self.visits)

    def design(self, runner: Runner) -> None:
        runner.play(self.trial)

    def findings(self, outcomes: Outcomes) -> Findings:
        arm = self.arm
        facts = {
            "players": arm.players,
            "lineup": [arm.lineup[taker].name for taker in arm.tables[0]],
            "seating": "rotate" if arm.rotate else "fixed",
        }
        return Findings(facts, summary_tables(arm, outcomes["games"].sums))

    def work(self) -> float:
        return self.trial.work

    def precision(self) -> str:
        return f"win rates within {rate_precision(self.games, 1 / self.arm.players)}"

    def can_pool(self) -> bool:
        return True

    def extended(self, games: int) -> Self:
        return self.model_copy(update={"games": games})


def stores_visits(detail: str | None, options: Options) -> bool:
    """What `--detail` asks for."""
    if detail not in (None, *DETAILS):
        raise InputError(unknown("detail", str(detail), DETAILS))
    if detail and options.get("run") is None:
        raise InputError("--detail adds rows to a stored run, but none was named; add --run FOLDER")
    return bool(detail)


def simulate(
    *strategies: object,
    games: int = 10_000,
    players: int | None = None,
    seating: str = "rotate",
    setup: SetupSource = None,
    detail: str | None = None,
    **options: Unpack[Options],
) -> Run:
    """Play one strategy for each player, or one for all, and tabulate who wins and how.

    The tables are `win_rates`, `seats`, `setup_fairness`, `scoring`, `winners`, `style`,
    `by_visit` and `rules`. With `run="FOLDER"`, the games are stored too.

    Args:
        games: The number of games, rounded up to whole deals.
        seating: "rotate" plays each deal in every rotation, and "fixed" once, as listed.
        detail: "visits" also stores a row for each visit and seat.
    """
    request = Request(options)
    if seating not in SEATINGS:
        raise InputError(unknown("seating", str(seating), SEATINGS))
    visits = stores_visits(detail, options)
    arm = Arm.seated(
        request.seats(strategies, players),
        rotate=seating == "rotate",
        name="games",
        edition=request.edition,
        setup=load_setup(setup, request.edition),
    )
    run = request.conduct(Simulation(arm=arm, games=count_of_games(games), visits=visits))
    for rule in run.tables["rules"].query("fired == 0").itertuples():
        watcher().warn(f"Rule {rule.rule} of {rule.strategy} never fired: {rule.text}")
    return run
