"""The `tajsim` command: options, one call, exit status.

Only click is imported at the top, so that `--help` is quick.
"""

import io
import os
import sys
from collections.abc import Callable
from typing import Any

import click

import tajsim

Decorator = Callable[[Any], Any]

_GROUPS = {
    "For designers": (
        *("whatif", "report", "rebalance", "fairness", "worth", "robustness"),
        *("calibrate", "edition"),
    ),
    "For players": ("guide", "play", "review", "advise", "replay"),
    "For strategy writers": ("simulate", "compare", "tournament", "tune", "train", "strategies"),
    "For everyone": ("new", "analyse", "resume"),
}


class Count(click.ParamType):
    name = "N"

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        """Also reads 1e6 and 1,000,000."""
        from tajsim.simcore.numbers import read_count

        return read_count(value, param.opts[0])


class Command(click.Command):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        """Every command that writes a file takes --overwrite."""
        super().__init__(*arguments, **settings)
        if {each.opts[0] for each in self.params} & {"--out", "--html", "--pdf", "--draw"}:
            text = "Replace a file that tajsim did not write, or that was edited."
            self.params.append(click.Option(["--overwrite"], is_flag=True, help=text))

    def invoke(self, ctx: click.Context) -> Any:
        from tajsim.simcore.guard import guarding

        with guarding(overwrite=ctx.params.pop("overwrite", False)):
            return super().invoke(ctx)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse a repeat of an option that takes one value: click would drop all but the last."""
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for each in given:
            is_single = isinstance(each, click.Option) and not (each.multiple or each.is_flag)
            if is_single and given.count(each) > 1 and not ctx.resilient_parsing:
                raise click.UsageError(f"{each.opts[0]} is given more than once; keep one.", ctx)
        return super().parse_args(ctx, args)


class Commands(click.Group):
    command_class = Command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """By who needs them, each with its whole first sentence."""
        width = max(map(len, self.commands))
        for title, names in _GROUPS.items():
            with formatter.section(title):
                summaries = (self.commands[name].get_short_help_str(limit=200) for name in names)
                formatter.write_dl(
                    [(n.ljust(width), s) for n, s in zip(names, summaries, strict=True)]
                )


def _all(*decorators: Decorator) -> Decorator:
    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _flag(name: str, text: str) -> Decorator:
    return click.option(name, is_flag=True, default=None, help=text)


def _value(name: str, metavar: str, text: str, **settings: Any) -> Decorator:
    return click.option(name, metavar=metavar, help=text, **settings)


def _games(text: str, name: str = "--games") -> Decorator:
    return _value(name, "N", text, type=Count())


_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")
_in_full = click.option(
    "--all", "in_full", is_flag=True, help="Show every measure of `whatif`, not only the news."
)
_detail = _value("--detail", "visits", "Also store a row for each visit and seat.")
_lineup = click.argument("strategies", nargs=-1, metavar="[STRATEGY]...")
_players = _value("--players", "P", "2 to 5 [default: the line-up's, or 4].", type=int)
_setup = _value("--setup", "FILE", "Pin the province order, the bonus tiles or both.")
_against = _value(
    "--against", "STRATEGY", "The rivals; repeat it for a mix [default: expert].", multiple=True
)
_retune = _all(
    _flag("--retune", "Tune players other than masters for each edition too."),
    _games("The games of tuning, or of a master's practice, for each edition.", "--retune-games"),
)
_score_sheet = _all(
    _value("--sheet", "NAME", "The workbook's sheet, where several hold scores."),
    _value(
        "--ignore", "WHERE", "Leave out a heading, 'column E' or 'row 5'; repeat it.", multiple=True
    ),
    _value("--keep", "WHERE", "Put back what was left out; repeat it.", multiple=True),
)
_trust = _flag("--trust-code", "Execute the run's own copy of a plug-in whose file is gone.")
_jobs = _value("--jobs", "N", "Cores to use [default: all].", type=int)
_seed = _value("--seed", "N", "Makes the games repeatable [default: picked and printed].", type=int)
_plain_python = _flag(
    "--plain-python", "Run plug-ins uncompiled, for print, a debugger or any library."
)
_edition = _all(
    _value("--edition", "FILE", "The rules and components [default: standard]."),
    _value("--set", "KEY=VALUE", "Alter one key of the edition; repeat it.", multiple=True),
)
_machines = _all(
    _jobs,
    _value("--scheduler", "ADDRESS", "Play on this Dask cluster."),
)
_playing = _all(
    _edition,
    _seed,
    _value("--run", "RUN", "Store the games in this new folder."),
    _machines,
    _plain_python,
    _json,
)


def _tables(name: str = "--out") -> Decorator:
    return _all(
        click.option(name, "tables", metavar="FOLDER", help="Write every table and figure here."),
        click.option("--format", type=click.Choice(["csv", "parquet"]), help="[default: csv]"),
    )


def _given(options: dict[str, Any], *names: str) -> dict[str, Any]:
    """Take out the options that the user gave, so that the functions' own defaults apply."""
    taken = {name: options.pop(name, None) for name in names or list(options)}
    return {name: value for name, value in taken.items() if value not in (None, ())}


def _present(function: str, *arguments: str, **options: Any) -> None:
    from tajsim.reports.commands import present

    output = _given(options, "as_json", "tables", "format", "in_full")
    present(
        lambda: getattr(tajsim, function)(*arguments, **_given(options)), command=function, **output
    )


@click.group(
    cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(tajsim.__version__, prog_name="tajsim")
def cli() -> None:
    """Monte Carlo strategy and balance toolkit for the board game Taj Mahal.

    A STRATEGY is a built-in name, a .toml script or a .py plug-in, and may end in parameters:
    hoarder:strike=8.

    \b
    Examples:
      tajsim report --quick
      tajsim simulate expert greedy greedy --games 100000
      tajsim compare merchant builder
      tajsim whatif --vary specials.points.points=1,3
    """
    from tajsim.reports.progress import watch_by_default

    watch_by_default()


@cli.command()
@click.argument("strategies", nargs=-1, required=True, metavar="STRATEGY...")
@_games("Rounded up to whole deals [default: 10,000].")
@_players
@_value("--seating", "rotate|fixed", "Play each deal in every rotation, or once as listed.")
@_setup
@_detail
@_playing
@_tables()
def simulate(strategies: tuple[str, ...], **options: Any) -> None:
    """Play one line-up, and show who wins and how.

    Give one strategy for each player, or one for all.

    \b
    Examples:
      tajsim simulate greedy random random --games 100000 --seed 1 --run first
      tajsim simulate expert --players 5 --games 50000 --set rules.start_player=trailing
    """
    _present("simulate", *strategies, **options)


@cli.command()
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@_json
@_in_full
@_tables()
def analyse(runs: tuple[str, ...], **options: Any) -> None:
    """Show the tables of stored runs again.

    Runs of the same arms with different seeds are analysed as one.

    \b
    Examples:
      tajsim analyse first
      tajsim analyse monday tuesday --out tables
    """
    _present("analyse", *runs, **options)


@cli.command()
@click.argument("folder", metavar="RUN")
@_games("Extend the run to this many in all.")
@_machines
@_trust
@_json
@_in_full
@_tables()
def resume(folder: str, **options: Any) -> None:
    """Finish, repair or extend a stored run.

    \b
    Examples:
      tajsim resume first
      tajsim resume first --games 5000000
    """
    from tajsim.reports.commands import present, resume_and_deliver

    output = _given(options, "as_json", "tables", "format", "in_full")
    present(lambda: resume_and_deliver(folder, **_given(options)), **output)


@cli.command()
@click.argument("run", metavar="RUN")
@_value("--game", "K[-M]", "A game, or a range of them.", required=True)
@_value("--arm", "A", "An arm's number or name [default: 1].")
@_value("--html", "FILE.html", "Write a page that steps through up to 100 games.")
@_value("--seat", "S", "Tell only what this seat knows.", type=int)
@_trust
@_json
def replay(run: str, game: str, as_json: bool, **options: Any) -> None:
    """Play stored games again, and tell them move by move.

    \b
    Examples:
      tajsim replay first --game 17 --seat 2
      tajsim replay first --game 17 --html game.html
      tajsim replay first --game 1-1000 --json > records.jsonl
    """
    from tajsim.reports.replay.command import present_replay

    present_replay(run, game, as_json=as_json, **_given(options))


_judge = _value(
    "--judge", "FILE", "A file that train wrote [default: master, adapted to the edition]."
)
_rating = _all(
    _judge,
    _value("--effort", "X", "Multiplies the playouts [default: 1].", type=float),
    _seed,
    _jobs,
    _json,
)


def _present_rating(function: str, source: object, as_json: bool, **options: Any) -> None:
    from tajsim.reports.review.command import present

    present(lambda: getattr(tajsim, function)(source, **_given(options)), as_json=as_json)


@cli.command()
@click.argument("source", metavar="RUN|RECORD.json...", nargs=-1, required=True)
@_value("--game", "K|K-M", "The games of a run, or of a file of several records.")
@_value("--arm", "A", "An arm's number or name [default: 1].")
@_value(
    "--seat",
    "S",
    "Rate only this seat [default: all, or yours in several games of play].",
    type=int,
)
@_value("--player", "NAME", "Rate only this player, wherever it sat.")
@_value("--html", "FILE.html", "Write a page with the chances of winning and the mistakes.")
@_rating
@_trust
def review(source: tuple[str, ...], **options: Any) -> None:
    """Rate every decision of a game or several: mistakes, habits, a grade and the luck.

    \b
    Examples:
      tajsim review first --game 17 --seat 2 --html review.html
      tajsim review game-1.json game-2.json game-3.json
    """
    _present_rating("review", source, **options)


@cli.command()
@click.argument("source", metavar="POSITION.toml|RECORD.json")
@_value("--at", "EVENT", "A record's event; 40.1 is the first palace or draft of event 40.")
@_value("--game", "K", "The game, in a file of several records.")
@_edition
@_rating
def advise(source: str, **options: Any) -> None:
    """Rate the legal moves of a position: a typed one, or a record's.

    \b
    Examples:
      tajsim advise examples/positions/last-night.toml
      tajsim advise game-1.json --at 40
    """
    _present_rating("advise", source, **options)


@cli.command()
@_value("--out", "FILE.pdf", "Its rules also go in the script FILE.toml [default: guide.pdf].")
@_value("--players", "P", "2 to 5 [default: 4].", type=int)
@_games("For the prices; the rest grows with them [default: 200,000 with four players].")
@_judge
@_edition
@_seed
@_jobs
@_json
def guide(as_json: bool, **options: Any) -> None:
    """Write a guide to take to the table: rules of thumb, prices and positions to solve.

    \b
    Examples:
      tajsim guide --out guide.pdf
      tajsim guide --players 5 --edition mine.toml --out five.pdf
    """
    from tajsim.reports.review.command import present

    present(lambda: tajsim.guide(**_given(options)), as_json=as_json)


@cli.command()
@_lineup
@_value("--seat", "S", "Your seat [default: 1].", type=int)
@_value("--players", "P", "With you [default: one more than the rivals, or 4].", type=int)
@_value("--out", "RECORD.json", "The game to save, or to go on with [default: game-1.json...].")
@_value("--port", "N", "The port on this machine; 0 is any [default: 8642].", type=int)
@_flag("--no-browser", "Only print the address.")
@_judge
@_edition
@_seed
@_jobs
@_plain_python
@_trust
@_json
def play(strategies: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Play against the programs in your browser, with hints, undo and a review.

    Give one strategy for each rival, or one for all [default: expert].

    \b
    Examples:
      tajsim play master
      tajsim play expert merchant --seat 3 --edition mine.toml --out tonight.json
    """
    from tajsim.reports.play.command import present_play

    present_play(*strategies, as_json=as_json, **_given(options))


@cli.command()
@click.argument("misplaced", required=False, metavar="")
@_edition
@_value("--draw", "FILE", "Draw the board, deck and tiles, as .pdf, .png or .svg.")
@_json
def edition(
    misplaced: str | None, edition: str | None, set: tuple[str, ...], **options: Any
) -> None:
    """Print the edition in force as TOML, or draw it.

    \b
    Examples:
      tajsim edition > mine.toml
      tajsim edition --edition mine.toml --draw box.pdf
    """
    from tajsim.reports.commands import present_edition
    from tajsim.simcore.shell import command_line

    if misplaced is not None:
        line = command_line("edition", "--edition", misplaced)
        raise click.UsageError(f"name an edition with --edition: {line}")
    present_edition(edition, set, **options)


@cli.command()
@click.argument("strategy", required=False, metavar="[STRATEGY]")
@_flag("--facts", "List the facts that scripts and plug-ins can use.")
@_flag("--actions", "List what a script can do.")
@_flag("--accessors", "List what else a plug-in's view has.")
@_flag("--weights", "List the weights of every strategy, or of the one named.")
@_flag("--all", "List all of these.")
@_json
def strategies(strategy: str | None, **options: bool) -> None:
    """List the strategies, and what your own can use.

    With a STRATEGY, print it as a script to read or copy.

    \b
    Examples:
      tajsim strategies
      tajsim strategies --facts --actions
      tajsim strategies hoarder > mine.toml
    """
    from tajsim.reports.strategies import present_strategies

    present_strategies(strategy, **options)


@cli.command()
@click.argument(
    "words", nargs=-1, required=True, metavar="[strategy|edition|position|catalogue] FILE"
)
def new(words: tuple[str, ...]) -> None:
    """Write a commented starter: a strategy, an edition, a position or a catalogue.

    A strategy is a .toml script or a .py plug-in. The others are .toml files.

    \b
    Examples:
      tajsim new me.toml
      tajsim new edition mine.toml
      tajsim new position tonight.toml
    """
    from tajsim.reports.strategies import present_new

    present_new(*words)


@cli.command()
@click.argument("strategy", metavar="STRATEGY")
@_games("The budget.")
@_value("--out", "FILE.toml", "The script to write.", required=True)
@_value("--only", "NAME", "Tune only this weight or parameter; repeat it.", multiple=True)
@_against
@_players
@_playing
@_tables("--tables")
def tune(strategy: str, **options: Any) -> None:
    """Optimise a strategy's weights and parameters.

    \b
    Examples:
      tajsim tune me.toml --only strike --games 200000 --out better.toml
      tajsim tune expert --edition mine.toml --players 5 --games 2000000 --out adapted.toml
    """
    _present("tune", strategy, **options)


@cli.command()
@click.argument("strategy", default="master", metavar="[STRATEGY]")
@_games("The budget [default: 300,000, about five minutes on two cores].")
@_value("--out", "FILE.toml", "The script to write. It holds the network.", required=True)
@_players
@_playing
@_tables("--tables")
def train(strategy: str, **options: Any) -> None:
    """Give master long practice at an edition, and keep it as a file.

    STRATEGY is master, or a file that extends it. With --run, it can be interrupted and resumed.

    \b
    Examples:
      tajsim train --edition mine.toml --out adapted.toml
      tajsim train adapted.toml --edition mine.toml --players 5 --run lessons --out adapted.toml
    """
    _present("train", strategy, **options)


@cli.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@_games("Play this many in each arm, instead of stopping at a verdict.")
@_value("--margin", "M", "Win rates this close are equal [default: 0.005].", type=float)
@_games("Without --games: the most to play in each arm.", "--cap")
@_against
@_flag("--own-stream", "Give B a decision stream of its own.")
@_players
@_setup
@_playing
@_tables()
def compare(first: str, second: str, **options: Any) -> None:
    """Is A better than B, in the same seat on the same deals?

    \b
    Examples:
      tajsim compare merchant builder
      tajsim compare me.toml:strike=6 me.toml:strike=8 --against greedy --against expert
    """
    _present("compare", first, second, **options)


@cli.command()
@click.argument("strategies", nargs=-1, required=True, metavar="STRATEGY...")
@_games("In all.")
@_players
@_playing
@_tables()
def tournament(strategies: tuple[str, ...], **options: Any) -> None:
    """Rate a whole field: matchups, crowding and the equilibrium mix.

    \b
    Examples:
      tajsim tournament merchant builder courtier hoarder brawler --games 200000
      tajsim tournament expert greedy me.toml --players 5 --run field
    """
    _present("tournament", *strategies, **options)


@cli.command()
@_lineup
@_games("In all.")
@_flag("--ladder", "Add the other numbers of players, and players from random to master.")
@_games("The ladder's own budget.", "--ladder-games")
@_players
@_setup
@_playing
@_tables()
def fairness(strategies: tuple[str, ...], **options: Any) -> None:
    """What is decided before the first move?

    The line-up defaults to master. --out also gets the most and least fair setups, as files.

    \b
    Examples:
      tajsim fairness --players 5 --out fairness
      tajsim fairness greedy --setup my-table.toml
    """
    _present("fairness", *strategies, **options)


@cli.command()
@_lineup
@_value("--vary", "KEY=V1,V2", "Values of a key; repeat it for a grid.", multiple=True)
@_value("--variant", "FILE", "An edition to try; repeat it.", multiple=True)
@_games("Under each edition, at each table of players.")
@_retune
@_players
@_setup
@_detail
@_playing
@_in_full
@_tables()
def whatif(strategies: tuple[str, ...], **options: Any) -> None:
    """What does this rule change do?

    The line-up defaults to master, which first practises each edition.

    \b
    Examples:
      tajsim whatif --vary specials.points.points=1,3
      tajsim whatif --variant mine.toml --players 5
    """
    _present("whatif", *strategies, **options)


@cli.command()
@_lineup
@_games("In all.")
@_value("--seat", "S", "The seat that is given or forbidden things.", type=int)
@_value("--visit", "V", "The visit before which it is given them.", type=int)
@_retune
@_players
@_playing
@_tables()
def worth(strategies: tuple[str, ...], **options: Any) -> None:
    """What is each component worth, and which beliefs hold?

    \b
    Examples:
      tajsim worth
      tajsim worth --players 5 --visit 6
    """
    _present("worth", *strategies, **options)


@cli.command()
@_lineup
@_games("In all.")
@_players
@_playing
@_tables()
def robustness(strategies: tuple[str, ...], **options: Any) -> None:
    """Which findings survive the components and rules that are uncertain?

    \b
    Examples:
      tajsim robustness
      tajsim robustness --players 5 --games 5000000
    """
    _present("robustness", *strategies, **options)


@cli.command()
@_lineup
@_value("--goal", "GOAL", "What the edition must do; repeat it [default: seats].", multiple=True)
@_games("In all [default: up to 15 minutes on two cores].")
@_value("--out", "FILE.toml", "The edition to write.")
@_value("--pdf", "FILE.pdf", "A report to write, with the answer on its first page.")
@_value("--vary", "KEY[=V1,V2]", "Search only such keys or changes; repeat it.", multiple=True)
@_value("--forbid", "CHANGE", "A key, a change or `components`; repeat it.", multiple=True)
@_value("--catalogue", "FILE", "More changes to try; `tajsim new catalogue` starts one.")
@_retune
@_players
@_playing
@_tables("--tables")
def rebalance(strategies: tuple[str, ...], **options: Any) -> None:
    """Find the lightest rule changes that meet your goals.

    A GOAL is seats, plans, cards, length, luck or catch-up; or one of those, or a metric of whatif,
    with <=, >= or = and a value. A signed percentage is relative to the edition in force.

    \b
    Examples:
      tajsim rebalance --players 5 --out fair.toml
      tajsim rebalance --goal seats --goal "length<=-25%" --goal "luck<=+5%" --pdf short.pdf
      tajsim rebalance --goal cards --vary specials --forbid components --out cards.toml
    """
    _present("rebalance", *strategies, **options)


@cli.command()
@click.argument("file", metavar="FILE")
@_lineup
@_games("Simulated, for each strategy [default: 3,000].")
@_score_sheet
@_playing
@_tables()
def calibrate(file: str, strategies: tuple[str, ...], **options: Any) -> None:
    """Do these programs play like my group?

    FILE is a score sheet, as CSV or Excel. It has a row for each game, under `seat 1`, `seat 2` and
    so on or the players' names; or a row for each player, under `game` and `score`. Or it is a log
    from BG Stats or BoardGameGeek. The strategies default to random, greedy, expert and master.

    \b
    Examples:
      tajsim calibrate examples/playtests/published.csv
      tajsim calibrate ours.xlsx expert merchant --edition mine.toml --out playtests
    """
    _present("calibrate", file, *strategies, **options)


@cli.command()
@click.argument("runs", nargs=-1, metavar="[RUN]...")
@_flag("--quick", "Page one alone: under three minutes on two cores, instead of about 14.")
@_flag("--thorough", "Until nothing is open: 30 to 120 minutes on two cores.")
@_value("--study", "FILE", "A study file: edition, players, strategies, variants and budget.")
@_value("--variant", "FILE", "An edition for page one to compare; repeat it.", multiple=True)
@_retune
@_value(
    "--playtests", "FILE", "Add a section that sets these score sheets against simulated games."
)
@_score_sheet
@_value("--out", "FILE.pdf", "[default: report.pdf]")
@_players
@_playing
def report(runs: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Play a whole study and write a PDF, or write one from stored runs.

    \b
    Examples:
      tajsim report --quick
      tajsim report --variant a.toml --variant b.toml --out both.pdf
      tajsim report first field --out runs.pdf
    """
    from tajsim.reports.pdf import present_report

    present_report(*runs, as_json=as_json, **_given(options))


def main() -> None:
    """Exit with 0 when done, 2 for bad input, 130 when interrupted and 1 for anything else."""
    from tajsim.reports.printable import printable
    from tajsim.reports.process import as_command
    from tajsim.simcore.errors import InputError, TajsimError

    # The games already use every core, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # What is piped to a file, such as an edition, must be UTF-8 on every system.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        with as_command():
            cli.main(prog_name="tajsim", standalone_mode=False)
    except click.ClickException as error:
        error.show(said := io.StringIO())
        click.echo(printable(said.getvalue()), err=True, nl=False)
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(130)
    except TajsimError as error:
        click.echo(printable(f"Error: {error}"), err=True)
        sys.exit(2 if isinstance(error, InputError) else 1)


if __name__ == "__main__":
    main()
