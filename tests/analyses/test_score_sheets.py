"""Score sheets as people keep them."""

import io
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest

from tajsim import InputError
from tajsim.analyses.playtests import sheet as reading
from tajsim.simcore.edition import load_edition

SCORES = [(51, 44, 47, 38), (58, 61, 49), (40, 45, 52)]
SEATS = "game,seat 1,seat 2,seat 3,seat 4\n1,51,44,47,38\n2,58,61,49,\n3,40,45,52,\n"
NAMES = SEATS.replace("seat 1,seat 2,seat 3,seat 4", "Zoë,Max,Ann,Bob")
PLAYERS = "game,seat,score\n" + "".join(
    f"{game},{seat},{score}\n"
    for game, scores in enumerate(SCORES, 1)
    for seat, score in enumerate(scores, 1)
)


def read_score_sheet(source, set=(), **options):
    return reading.read_score_sheet(source, load_edition(None, set), **options)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "s.csv").write_bytes(text.encode(encoding))
        return read_score_sheet(tmp_path / "s.csv", **options)

    return read


def scores_of(sheet):
    return [game.scores for game in sheet.games]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for line in text.splitlines():
            sheet.append(
                [int(cell) if cell.isdigit() else cell or None for cell in line.split(",")]
            )
    book.save(path)
    return path


HABITS = {
    "plain": lambda text: text,
    "semicolons": lambda text: "Taj Mahal, at ours, 2024\n\n" + text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ";").replace("51", "51,0"),
    "tabs": lambda text: text.replace(",", "\t").replace("\n", "\r\n"),
    "declared": lambda text: "sep=|\n" + text.replace(",", "|"),
    "loose": lambda text: text.upper().replace(",", " , ").replace("\n", "\n , ,\n"),
    "quoted": lambda text: "\n".join(f'"{row}" '.replace(",", '" ,"') for row in text.split("\n")),
    "indented": lambda text: "Season,2024\n," + text.replace("\n", "\n,"),
    "units": lambda text: text.replace("44", "44 pts").replace("58", "５８"),
    "totals": lambda text: text + "Average,49.7,50,49.3\n",
    "remarks": lambda text: text + "# Bob left early\n" + text.partition("\n")[0],
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("text", [SEATS, NAMES, PLAYERS], ids=["seats", "names", "players"])
def test_a_habit_changes_no_score(read, text, habit):
    sheet = read(HABITS[habit](text))
    assert scores_of(sheet) == SCORES
    assert {game.seated for game in sheet.games} == {text is not NAMES}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(read, encoding):
    assert read(NAMES, encoding).columns == ("Zoë", "Max", "Ann", "Bob")


def test_seats_come_from_their_headings_and_not_their_order(read):
    assert scores_of(read("Seat_3,minutes,seat1,Seat #2\n43,90,41,42")) == [(41, 42, 43)]
    text = "seat 1,seat 1 score,seat 2,seat 2 score\nAnn,50,Bob,−2"
    (game,) = read(text, set={"rules.starting_points": [0, -60]}).games
    assert (game.scores, game.people) == ((50, -2), ("Ann", "Bob"))
    text = "Game,Seat,Points\nA,2nd,50\n,1st,70\nB,1,63\nB,2,64"
    assert scores_of(read(text)) == [(70, 50), (63, 64)]


def test_numbers_beside_names_are_not_all_scores(read):
    text = (
        "Partie,Date,Ann,Bob,Cy,Dee,Total,Beers\n1,45001,50,-,40,30,120,4\n2,45002,,60,55,n/a,115,6"
    )
    assert scores_of(read(text)) == [(50, 40, 30), (60, 55)]
    assert scores_of(read("game,Ann,Bob,score\n1,50,40,50\n2,45,55,55")) == [(50, 40), (45, 55)]
    assert scores_of(read("game,score\n1,20\n1,20\n1,20\n1,60")) == [(20, 20, 20, 60)]
    for labels in ("game,Ann,Bob\nMay,50,40\nJune,45,55", ",Ann,Bob\n1 May,50,40\n2 May,45,55"):
        assert scores_of(read(labels)) == [(50, 40), (45, 55)]
    assert scores_of(read(NAMES + ",149,150,148,38")) == SCORES


def test_what_is_left_out_can_be_put_back_and_the_rest_ignored(read):
    text = "Date,Ann,Bob,Cy,Top\n5 Jan,51,44,47,51\n6 Jan,10,8,6,10\n7 Jan,58,61,0,61"
    assert [(each.where, each.what) for each in read(text).left_out] == [
        ("cell D4", "0 under Cy"),
        ("column E", "Top"),
        ("row 3", "6 Jan"),
    ]
    kept = read(text, keep=["Row 3", "top", "cell D4"])
    assert scores_of(kept) == [(51, 44, 47, 51), (10, 8, 6, 10), (58, 61, 0, 61)]
    assert not kept.left_out
    ignoring = read(text, ignore=["5 jan", "column D"])
    assert scores_of(ignoring) == [(58, 61)]
    assert {"row 2", "column D"} < {each.where for each in ignoring.left_out}
    with pytest.raises(InputError, match="did you mean 'Bob'"):
        read(text, ignore="Bobb")
    with pytest.raises(InputError, match="both --ignore and --keep"):
        read(text, ignore="Bob", keep="bob")


def test_games_are_held_against_the_edition_that_is_named(read):
    text = "Ann,Bob,Cy\n551,544,547\n51,44,47\n558,561,549"
    rich = read(text, set={"rules.starting_points": [500] * 5})
    assert scores_of(rich) == [(551, 544, 547), (558, 561, 549)]
    with pytest.raises(InputError, match="no final scores of edition standard"):
        read(text)


@pytest.mark.parametrize(
    ("text", "starters"),
    [
        ("Ann,Bob,Cy,Started\n51,44,47,cy\n,58,61,B.\n40,45,52,", [2, 0, None]),
        ("Startspieler,Ann,Bob,Cy\nBob,51,44,47", [1]),
        ("player 1,player 2,player 3,first player\n51,44,47,3", [2]),
        ("Ann,Bob,Cy,First\n51,44,47,Ann\n58,61,49,Cy", [0, 2]),
        ("Ann,Bob,Cy,First\n51,44,47,Ann\n58,61,49,Bob", [None, None]),  # the winners
        ("Start,Ann,Bob,Cy\n19:30,51,44,47", [None]),
        ("game,name,score,started\n1,Ann,51,no\n1,Bob,44,yes\n1,Cy,47,", [1]),
        ("game,name,score,starter\n1,Ann,51,Cy\n1,Bob,44,Cy\n1,Cy,47,Cy", [2]),
    ],
)
def test_a_column_says_who_started(read, text, starters):
    assert [game.starter for game in read(text).games] == starters


def test_seats_count_from_who_started_unless_they_are_places(read):
    assert scores_of(read("seat 1,seat 2,seat 3,started\n51,44,47,seat 2")) == [(44, 47, 51)]
    text = "seat 1,seat 2,seat 3\n51,47,44\n61,58,49\n52,45,40"
    assert not any(game.seated for game in read(text).games)
    assert all(game.seated for game in read(text, keep="seats").games)


def test_sources_are_totalled_where_all_players_have_them(read):
    text = (
        "game,score,Goods,points_hand\n1,60,20,5\n1,55,10,6\n2,59,,1\n2,58,,2\n3,47,47,\n3,59,1,1"
    )
    assert [game.sources for game in read(text).games] == [
        {"goods": 30, "hand": 11},
        {"hand": 3},
        {"goods": 48, "hand": 1},
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SEATS.replace("61", "6l"), "row 3: '6l' under 'seat 2'"),
        (SEATS.replace("61", "1.000"), "row 3: '1.000'"),
        (SEATS.replace("61", "60.5"), "row 3: '60.5'"),
        (SEATS.replace("49", "?"), "row 3: '?'"),
        (SEATS.replace("61", ""), "row 3: its seats must be 1 to 2, once each, but are '1', '3'"),
        (SEATS.replace("38", "38,29"), "'29' in cell F2 has no heading"),
        (SEATS.replace("seat 3", "seat 2"), "row 1: both 'seat 2' and 'seat 2'"),
        (SEATS.replace("seat 3", "seat 5"), "row 1: the seats must run"),
        (SEATS.replace("2,58", '"2,58'), "row 3: not valid CSV"),
        (SEATS + "\n4,50", "row 6: the game has 1 score,"),
        (SEATS + "2,58,61,49", "row 5: it repeats '2' of row 3"),
        (NAMES.replace("38", "38*"), "row 2: '38*' under 'Bob'"),
        (NAMES.replace("38", "3.8E+01"), "row 2: '3.8E+01' under 'Bob'"),
        (NAMES.replace("Max", "Bob"), "row 1: both 'Bob' and 'Bob'"),
        (NAMES + "4,Eve,Fay,Gil", "row 5: 'Eve' under 'Zoë' (cell B5)"),
        (NAMES.replace("38", "30+8=39"), "cell E2"),
        ("Ann,Bob,Cy,Started\n51,,47,Bob", "'Bob' under 'Started' (cell D2) is not one of"),
        ("a,b,c,d,e,f\n39,38,37,36,35,34", "row 2: the game has 6 scores"),
        ("players,Ann,Bob,Cy\n3,50,,40", "row 2: the game has 2 scores, but says that 3 played"),
        (PLAYERS.replace("2,2,61", "2,1,61"), "row 7: the game already has the seat '1', in row 6"),
        (PLAYERS.replace("2,2,61", "2,4,61"), "row 7: its seats must be 1 to 3"),
        (PLAYERS.replace("2,2,61", "2,,61"), "row 7: its seats must be 1 to 3"),
        (PLAYERS.replace("2,2,61", "2,2,"), "row 7: the score is missing"),
        ("player,score\nAnn,50\nBob,40", "row 1: a row for each player needs a column `game`"),
        ("game,score,goods\n1,30,20\n1,25,", "row 3: 'goods' is empty"),
        (PLAYERS.replace("score", "result"), "no final scores"),
        ("player,G1,G2\nAnn,50,45\nBob,40,55", "row 2: is 'Ann' a player?"),
        (",G1,G2,G3\nAnn,50,45,41\nBob,40,55,47", "row 2: is 'Ann' a player? If so, transpose"),
        ("Name,Jan,Feb\nAnn,50,45\nBob,40,55", "row 2: is 'Ann' a player?"),
        (",one,two\nSeat 1,50,45\nSeat 2,40,55", "row 2: is 'Seat 1' a player?"),
        ("51,44,47\n58,61,49", "found no header"),
        ("seat 1,seat 2\n", "no scores under the header in row 1"),
        ("\n", "it is empty"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_row(read, text, words):
    with pytest.raises(InputError) as raised:
        read(text)
    assert "s.csv" in str(raised.value)
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("game,score,goods,palaces\n1,30,20,10\n1,25,10,15", "without connections, bonus"),
        (
            "game,score,goods,palaces,connections,bonus,special,hand\n1,54,9,9,9,9,9,9\n1,55,9,9,9,9,9,9",
            "In row 3, the sources do not add up",
        ),
    ],
)
def test_what_looks_mistaken_is_warned_of(read, monkeypatch, text, words):
    said = []
    monkeypatch.setattr("tajsim.simcore.progress._current", [type("W", (), {"warn": said.append})])
    read(text)
    assert words in said[0]


def test_a_dataframe_and_a_workbook(tmp_path):
    table = pd.read_csv(io.StringIO(SEATS))
    assert scores_of(read_score_sheet(table)) == SCORES
    book = workbook(tmp_path / "a.XLSX", About="Our games", Scores="Taj Mahal\n\n" + PLAYERS)
    assert scores_of(read_score_sheet(book)) == SCORES
    book = workbook(tmp_path / "b.xlsx", Old=SEATS.replace("51", "50"), New=NAMES)
    with pytest.raises(InputError, match="'Old', 'New' each hold games"):
        read_score_sheet(book)
    assert scores_of(read_score_sheet(book, sheet="new")) == SCORES
    assert len(read_score_sheet(book, sheet="new", keep="sheet Old").games) == 6


@pytest.mark.parametrize(
    "standings",
    [
        "Player,Games,Wins,Best,Average\nZoë,3,1,58,50\nMax,3,1,61,50\nAnn,3,1,52,49",
        "Sija,Nimi,Paras,Huonoin\n1,Max,61,44\n2,Zoë,58,40\n3,Ann,52,47",
        "Name,Points\nZoë,149\nMax,150",
        "Season,Zoë,Max,Ann\n2023,349,350,248\n2024,149,150,148",
        ",Zoë,Max,Ann\nWins,1,1,1\nBest,58,61,52",
    ],
)
def test_a_sheet_of_standings_is_left_out(tmp_path, standings):
    found = read_score_sheet(workbook(tmp_path / "a.xlsx", League=standings, Games=NAMES))
    assert scores_of(found) == SCORES
    assert [each.where for each in found.left_out] == ["sheet League"]


def test_formulas_without_stored_values_and_merged_cells(tmp_path):
    text = (
        "Date,Ann,Bob,Cy,All\n5 Jan,51,,47,=SUM(B2:D2)\n12 Jan,58,=40+21,49,=SUM(B3:D3)\n"
        "So far,=SUM(B2:B3),=SUM(C2:C3),=SUM(D2:D3)"
    )
    book = openpyxl.load_workbook(path := workbook(tmp_path / "a.xlsx", Games=text))
    book["Games"].merge_cells("B2:C2")
    book.save(path)
    assert scores_of(read_score_sheet(path)) == [(51, 51, 47), (58, 61, 49)]
    book["Games"]["C3"] = "=B3+3"
    book.save(path)
    with pytest.raises(InputError, match=r"'=B3\+3' under 'Bob' \(cell C3\)"):
        read_score_sheet(path)


@pytest.mark.parametrize(
    ("name", "words"), [("a.xlsx", "not a workbook"), ("a.xls", "save it as .xlsx or CSV")]
)
def test_what_is_no_workbook_is_refused(tmp_path, name, words):
    (tmp_path / name).write_text(SEATS)
    with pytest.raises(InputError, match=words):
        read_score_sheet(tmp_path / name)


def test_a_huge_file_is_refused_in_little_memory(tmp_path):
    packed, long, wide = workbook(tmp_path / "a.xlsx", A=SEATS), tmp_path / "b", tmp_path / "c"
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet9.xml", "<c/>" * 1_000_000)
    with long.open("wb") as stream:
        stream.truncate(10**9)
    wide.write_text("1," * 1000)
    tracemalloc.start()
    for path in (packed, long, wide):
        with pytest.raises(InputError, match="the limit of"):
            read_score_sheet(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6
