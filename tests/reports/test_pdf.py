import json
import re
import shlex

import pandas as pd
import pytest
from matplotlib.colors import to_hex
from pypdf import PdfReader
from studies import study_file

import tajsim
from tajsim.reports.blocks import Chart, Grid, Text
from tajsim.reports.figures.marks import legend_below, titled
from tajsim.reports.figures.style import PALETTE, new_figure, one_document, strategy_colours
from tajsim.reports.pdf.document import Document, Section
from tajsim.reports.pdf.runs import runs_document
from tajsim.reports.pdf.typeset import typeset
from tajsim.simcore.outputs import save

BORROWED = "matchups crowding equilibrium sources features setups gifts bans"
NAMES = ["#panic(1)", "$x_1$", "_under_", "<b>é</b>", "*Āgrā* @a \\ // --"]


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def set_blocks(tmp_path, *blocks):
    document = Document("Title", "Subtitle", [], [Section("Section", blocks)], [])
    (tmp_path / "x.pdf").write_bytes(typeset(document).pdf)
    return " ".join(pages(tmp_path / "x.pdf"))


@pytest.fixture
def stored(tmp_path):
    tajsim.simulate("greedy", "random", "random", games=600, seed=77, run=tmp_path / "first")
    return tmp_path / "first"


def test_names_appear_as_typed_in_text_tables_and_figures(tmp_path):
    def draw():
        figure = titled("Finding")
        figure.subplots()
        legend_below(figure, strategy_colours(NAMES))
        return figure

    table = Grid("Table", ("Name", "N"), [(name, "1") for name in NAMES])
    chart = Chart("chart", draw, pd.DataFrame({"name": NAMES}))
    text = set_blocks(tmp_path, *map(Text, NAMES), table, chart)
    assert [text.count(name) for name in NAMES] == [3] * len(NAMES)


def test_a_wide_table_is_split_and_loses_no_cell(tmp_path):
    cells = [f"{n}.5% (1.0 to 2.0)" for n in range(100, 130)]
    text = set_blocks(tmp_path, Grid("Wide", ("Row", *["head"] * 30), [("label", *cells)]))
    assert all(cell in text for cell in cells)
    assert text.count("label") > 1


def test_a_long_name_stays_inside_its_column(tmp_path):
    name = "W" * 120
    set_blocks(tmp_path, Text(name), Grid("Table", ("Name", "N"), [(name, "1")]))
    lines = PdfReader(tmp_path / "x.pdf").pages[-1].extract_text().splitlines()
    counts = [line.count("W") for line in lines]
    # A W is about 1 em wide, and the page holds 52 em of a table's type.
    assert (sum(counts), max(counts) <= 55) == (240, True)


@pytest.mark.parametrize(("inches", "sheets"), [(4.9, 1), (6.5, 2)])
def test_figures_shrink_a_little_rather_than_leave_half_a_page_empty(tmp_path, inches, sheets):
    # A page holds 9.9 inches. The heading and two captions take about one of them.
    chart = Chart("chart", lambda: new_figure(inches), pd.DataFrame({"n": [1]}))
    set_blocks(tmp_path, chart, chart)
    assert sum("Figure" in text for text in pages(tmp_path / "x.pdf")) == sheets


def test_a_strategy_has_one_colour_in_all_of_a_runs_figures(tmp_path):
    runs = [
        tajsim.simulate("random", "greedy", "greedy", games=30, seed=1),
        tajsim.tournament("greedy", "random", games=40, seed=1),
    ]
    document = runs_document(runs)
    for section in document.sections[:2]:
        chart = next(block for block in section.blocks if isinstance(block, Chart))
        with one_document(document.strategies):
            axes = chart.draw().axes[0]
        names = [label.get_text() for label in axes.get_yticklabels()]
        dots = dict(zip(names, map(to_hex, axes.collections[1].get_facecolors()), strict=True))
        assert dots == {"random": PALETTE[0], "greedy": PALETTE[1]}


def test_a_strategy_keeps_its_colour_within_a_document_only():
    with one_document(["a", "b"]):
        assert strategy_colours(["c", "b"]) == {"c": PALETTE[2], "b": PALETTE[1]}
    assert strategy_colours(["c"]) == {"c": PALETTE[0]}


def test_a_stored_run_becomes_a_pdf_with_its_figures_data(command, stored, tmp_path):
    data = tmp_path / "out" / "my report-data"
    data.mkdir(parents=True)
    save(data / "figure-99-old.csv", "from an earlier report")
    for name in ("seat-fix.toml", "mine.csv"):
        (data / name).write_text("x")
    assert command("report", stored, "--out", "out/my report.pdf").status == 0
    pdf = tmp_path / "out" / "my report.pdf"
    text = " ".join(pages(pdf))
    for fact in ("600 games of greedy and 2 × random", "seed 77", "board (assumed)", "greedy wins"):
        assert fact in text
    named = set(re.findall(r"figure-\d+-[a-z-]+\.csv", text))
    assert len(named) == 7
    assert "\N{WORD JOINER}" not in text
    assert {path.name for path in data.iterdir()} == named | {"seat-fix.toml", "mine.csv"}
    saved = pd.read_csv(data / "figure-01-win-rates.csv")["win_rate"]
    assert list(saved) == pytest.approx(list(tajsim.load(stored).win_rates["win_rate"]))
    assert not any(page.images for page in PdfReader(pdf).pages)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--quick", "--thorough"], "either"),
        (["--out", "report.txt"], "must end in .pdf"),
        (["--variant", "missing.toml"], "no such file"),
        (["--players", "6"], "players"),
        (["--run", "first"], "first"),
        (["missing"], "not a stored run"),
        (["first", "--seed", "0"], "--seed is for playing"),
        (["first", "first"], "twice"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(command, stored, tmp_path, arguments, cause):
    done = command("report", *arguments)
    assert (done.status, cause in done.err) == (2, True), done.err
    assert [path.name for path in tmp_path.iterdir()] == ["first"]


@pytest.mark.slow
def test_a_study_of_200_games_survives_a_failed_pdf_and_repeats(command, tmp_path, monkeypatch):
    (tmp_path / "é_$1#<.toml").write_text('format = 1\nextends = "greedy"\n')
    keys = {"strategies": ["é_$1#<.toml", "random"], "variants": ["rules.pass_cards=2"]}
    study_file(tmp_path, players=[4, 5], **keys)
    with monkeypatch.context() as broken:
        broken.setattr("tajsim.reports.pdf.typeset.typeset", lambda document: 1 / 0)
        failed = command("report", "--study", "study.toml", "--set", "rules.starting_hand=7")
    assert failed.status == 1
    assert "tajsim report report-run-1 --out report.pdf" in " ".join(failed.err.split())

    with monkeypatch.context() as idle:
        idle.setattr("tajsim.simcore.runs.runner.Runner.play", None)
        first = json.loads(command("report", "report-run-1", "--json").out)
    texts = pages(tmp_path / "report.pdf")
    assert "Too few games for the seats, the strongest plan and the special cards" in texts[0]
    assert "Firm." not in texts[0]
    assert len(texts[0].split()) < 450
    assert all(len(text) > 200 for text in texts)
    assert all(text.endswith(f"{n} of {len(texts)}") for n, text in enumerate(texts, 1))
    numbers = re.findall(r"Figure (\d+)", " ".join(texts))
    assert numbers == [str(n) for n in range(1, len(numbers) + 1)]
    assert not re.search(r"\b(nan|inf|None)\b", " ".join(texts))
    assert sum("é_$1#<" in text for text in texts) > 2
    titles = [item.title for item in PdfReader(tmp_path / "report.pdf").outline if "/Title" in item]
    assert [title[0] for title in titles[2:]] == list("1234567")

    for words in ("How each belief was tested", "Win rates at mixed tables", "5 players"):
        assert words in " ".join(texts)
    assert not re.search(r"--(out|retune|setup|json)", " ".join(texts))
    saved = {path.name[10:-4] for path in (tmp_path / "report-data").glob("figure-*")}
    assert saved >= set(BORROWED.split())

    typed = shlex.split(re.search(r"tajsim (report --study .*? --seed \d+)", " ".join(texts))[1])
    written = []
    monkeypatch.setattr(
        "tajsim.reports.pdf.command._write", lambda runs, pdf, _: written.append(pdf)
    )
    assert json.loads(command(*typed, "--json").out) == first
    assert (tmp_path / "report-run-2" / "run.json").exists()

    # `resume` delivers the PDF too, but never over a file that is not a report.
    assert command("resume", "report-run-2").status == 0
    assert written[1:] == [(tmp_path / "report.pdf").resolve()]
    (tmp_path / "report.pdf").write_text("my notes")
    assert "tajsim report report-run-2" in command("resume", "report-run-2").err
    assert len(written) == 2


@pytest.mark.slow
def test_page_one_of_many_wordy_editions_is_one_page_of_under_450_words(command, tmp_path):
    rule = '[[house_rules]]\nwhy = "A kind word for whoever loses"\non = "withdraw"\ndo = "draw 1"'
    changes = "[rules]\nvisits = 9\nhand_limit = 12\nblind_draft = true\npalace_points = {}\n"
    variants = []
    for number, name in enumerate([*NAMES, "the one with a very long name " * 2], 2):
        text = f"name = {json.dumps(name.strip())}\n{changes.format(number)}{rule}\n"
        (tmp_path / f"{number}.toml").write_text(text)
        variants += ["--variant", f"{number}.toml"]
    study_file(tmp_path, budget=6000)
    done = command("report", "--study", "study.toml", *variants, "--seed", 1, "--json")
    assert sorted(row["rank"] for row in done.json["editions"]) == list(range(1, 8))
    first, second, *rest = pages(tmp_path / "report.pdf")
    assert (len(first.split()) < 450, second.startswith("Contents")) == (True, True)
    assert "12 → 9 visits" in first
    assert all(words in " ".join(rest) for words in (*NAMES, "House rules applied"))
