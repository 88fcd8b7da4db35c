"""The document for a study: page one, and the six sections behind it."""

from collections.abc import Collection

from tajsim.analyses.run import Run
from tajsim.analyses.study import parts_of
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.figures import report as own
from tajsim.reports.figures import simulate
from tajsim.reports.page_one.answers import answers
from tajsim.reports.page_one.cast import NUMBERS, introduction
from tajsim.reports.page_one.variant import variant_blocks
from tajsim.reports.pdf.appendix import appendix, guide
from tajsim.reports.pdf.document import Block, Document, Heading, Section
from tajsim.reports.pdf.method import doubts
from tajsim.reports.pdf.runs import strategies_in, told
from tajsim.reports.views.simulate import scoring_grid
from tajsim.reports.wording import percent
from tajsim.simcore.edition import load_edition


def study_document(run: Run) -> Document:
    parts, edition = parts_of(run), run.arms[0].edition
    field, equals = ([parts[f"{kind}_{n}"] for n in run.counts] for kind in ("field", "equals"))
    front: list[Block] = [introduction(run), *answers(run)]
    if run.partial:
        front.insert(0, Text("This run is partial: the figures are from the games it has.", True))
    front += variant_blocks(run) or [own.seats_everywhere(run, small=True)]
    is_altered = edition.name == "standard" and edition != load_edition()
    name = "standard edition, altered" if is_altered else f"edition “{edition.name}”"
    name = "standard edition" if edition == load_edition() else name
    return Document(
        "Taj Mahal: balance report",
        f"The {name}, for {NUMBERS[run.players]} players",
        front,
        [
            Section("Strategies and matchups", _strategies(parts, field)),
            Section("Seats and setups", _seats(run, parts, equals)),
            Section("Points and the lead", _points(run, field, equals)),
            Section("What components are worth", _components(parts["worth"])),
            Section("Variants and the recommended fix", _variants(run, parts)),
            Section("Method, limits and provenance", appendix(run, parts)),
        ],
        [run.player, *run.skill, *run.field, *strategies_in([run])],
        run.files,
        [*guide(run), *filter(lambda block: block.text, [Text(doubts(edition))])],
    )


def _part(part: Run, without: Collection[str] = ()) -> list[Block]:
    """A part as its own command tells it, less the figures that the study draws in its own way."""
    return [block for block in told(part) if getattr(block, "name", None) not in without]


def _strategies(parts: dict[str, Run], field: list[Run]) -> list[Block]:
    blocks: list[Block] = [
        Heading("Who wins"),
        Text(
            "Here all the strategies sit at mixed tables. Each deal is played once in each "
            "rotation, so that none gains from a lucky seat or hand."
        ),
        simulate.win_rates(field),
        _by_players("Win rates at mixed tables", "Strategy", field, "win_rates"),
    ]
    if "tournament" in parts:
        text = (
            "The study's own strategies now play only one another, in every proportion. A matchup "
            "puts one alone against a table of another. The equilibrium is the mix that a group "
            "would settle on if each player kept switching to whatever wins most."
        )
        blocks += [Heading("Matchups"), Text(text), *_part(parts["tournament"])]
    return blocks


def _by_players(title: str, corner: str, runs: list[Run], table: str) -> Grid:
    """The win rates of a table's rows, with a column for each number of players."""
    ordered = sorted(runs, key=lambda run: run.players)
    columns = [
        {row[1]: percent(row.win_rate, row.low, row.high) for row in run.tables[table].itertuples()}
        for run in ordered
    ]
    rows = [(str(name), *(column.get(name, "") for column in columns)) for name in columns[-1]]
    return Grid(title, (corner, *(f"{run.players} players" for run in ordered)), rows)


def _seats(run: Run, parts: dict[str, Run], equals: list[Run]) -> list[Block]:
    return [
        Heading("Seats"),
        Text(
            "Seats count clockwise from the player who starts the first visit. With the same "
            "strategy in every seat, any difference comes from the rules. How large it is depends "
            "on how well the table plays."
        ),
        own.seats_everywhere(run),
        _by_players(f"Win rates by seat, with {run.player} in all", "Seat", equals, "seats"),
        Heading("The order of provinces and the starting hand"),
        simulate.neighbours(equals),
        simulate.hands(equals),
        Heading("The board"),
        own.early_provinces(run),
        own.connections(run),
        Heading("What is decided before the first move"),
        *(block for block in _part(parts["fairness"], ["seats"]) if _title(block) != "Seats"),
    ]


def _title(block: Block) -> str:
    return block.title if isinstance(block, Grid) else ""


def _points(run: Run, field: list[Run], equals: list[Run]) -> list[Block]:
    return [
        Heading("Where points come from"),
        Text(
            "Points come from goods; from palaces (for building in the visited province); from "
            "connections by road to palaces in other provinces; from bonus tiles; from special "
            "cards; and from the hand at the end."
        ),
        simulate.scoring(field),
        simulate.winners(equals),
        scoring_grid(field[0])._replace(note=f"At mixed tables of {run.players} players."),
        Heading("How the lead moves"),
        own.lead(run),
        simulate.by_visit(equals[0]),
    ]


def _components(worth: Run) -> list[Block]:
    text = (
        "A component's worth is measured by experiment: one seat is given it, or forbidden it, and "
        "plays the same deals as without. Nine things that players believe are then put to tests "
        "that were fixed beforehand."
    )
    return [Text(text), *told(worth)]


def _variants(run: Run, parts: dict[str, Run]) -> list[Block]:
    blocks: list[Block] = []
    if "whatif" in parts:
        blocks += [Heading("Variants"), *told(parts["whatif"])]
    return [*blocks, Heading("The recommended fix"), *told(parts["rebalance"])]
