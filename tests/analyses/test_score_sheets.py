"""Score sheets as people keep them."""

import io
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest

from tajsim import InputError
from tajsim.analyses.playtests.sheet import read_score_sheet

SCORES = [(51, 44, 47, 38), (58, 61, 49), (40, 45, 52)]
SEATS = "game,seat 1,seat 2,seat 3,seat 4\n1,51,44,47,38\n2,58,61,49,\n3,40,45,52,\n"
NAMES = SEATS.replace("seat 1,seat 2,seat 3,seat 4", "Zoë,Max,Ann,Bob")
PLAYERS = "game,seat,score\n" + "".join(
    f"{game},{seat},{score}\n"
    for game, scores in enumerate(SCORES, 1)
    for seat, score in enumerate(scores, 1)
)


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
    assert scores_of(read("Seat_3,minutes,seat1,Seat #2\n3,90,1,2")) == [(1, 2, 3)]
    text = "seat 1,seat 1 score,seat 2,seat 2 score\nAnn,50,Bob,−2"
    assert scores_of(read(text)) == [(50, -2)]
    assert scores_of(read("Game,Seat,Points\nA,2nd,5\n,1st,7\nB,1,3\nB,2,4")) == [(7, 5), (3, 4)]


def test_numbers_beside_names_are_not_all_scores(read):
    text = (
        "Partie,Date,Ann,Bob,Cy,Dee,Total,Beers\n1,45001,50,-,40,30,120,4\n2,45002,,60,55,n/a,115,6"
    )
    with pytest.raises(InputError, match="row 1: is 'Beers' a player"):
        read(text)
    assert scores_of(read("game,Ann,Bob,score\n1,50,40,50\n2,45,55,55")) == [(50, 40), (45, 55)]
    assert scores_of(read("game,score\n1,10\n1,10\n1,10\n1,30")) == [(10, 10, 10, 30)]
    assert scores_of(read(text, ignore=["beers"])) == [(50, 40, 30), (60, 55)]
    assert scores_of(read(text.replace("Partie", "Game"), ignore=["Beers"]))[1] == (60, 55)
    with pytest.raises(InputError, match="did you mean 'Beers'"):
        read(text, ignore=["Beers", "beer"])
    for labels in ("game,Ann,Bob\nMay,50,40\nJune,45,55", ",Ann,Bob\n1 May,50,40\n2 May,45,55"):
        assert scores_of(read(labels)) == [(50, 40), (45, 55)]
    assert scores_of(read(NAMES + ",149,150,148,38")) == SCORES


def test_sources_are_totalled_where_all_players_have_them(read):
    text = "game,score,Goods,points_hand\n1,30,20,5\n1,25,10,6\n2,9,,1\n2,8,,2\n3,7,7,\n3,9,1,1"
    assert [game.sources for game in read(text).games] == [
        {"goods": 30, "hand": 11},
        {"hand": 3},
        {"goods": 8, "hand": 1},
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SEATS.replace("61", "6l"), "row 3: '6l' under 'seat 2'"),
        (SEATS.replace("61", "1.000"), "row 3: '1.000'"),
        (SEATS.replace("61", "60.5"), "row 3: '60.5'"),
        (SEATS.replace("49", "?"), "row 3: '?'"),
        (SEATS.replace("61", ""), "row 3: seat 2 has no score"),
        (SEATS.replace("38", "38,29"), "row 2: '29' in column 6 has no heading"),
        (SEATS.replace("seat 3", "seat 2"), "row 1: both 'seat 2' and 'seat 2'"),
        (SEATS.replace("seat 3", "seat 5"), "row 1: the seats must run"),
        (SEATS.replace("2,58", '"2,58'), "row 3: not valid CSV"),
        (SEATS + "\n4,50", "row 6: the game has 1 score,"),
        (SEATS + "2,58,61,49", "row 5 repeats game '2' of row 3"),
        (NAMES.replace("38", "38*"), "row 2: '38*' under 'Bob'"),
        (NAMES.replace("38", "3.8E+01"), "row 2: '3.8E+01' under 'Bob'"),
        (NAMES.replace("Max", "Bob"), "row 1: both 'Bob' and 'Bob'"),
        (NAMES + "game,Eve,Fay,Gil", "row 5: 'Eve' under 'Zoë'"),
        ("a,b,c,d,e,f\n9,8,7,6,5,4", "row 2: the game has 6 scores"),
        ("players,Ann,Bob,Cy\n3,50,,40", "row 2: the game has 2 scores, but 'players' says 3"),
        (PLAYERS.replace("2,2,61", "2,1,61"), "row 7: game '2' already has the seat '1', in row 6"),
        (PLAYERS.replace("2,2,61", "2,4,61"), "row 7: game '2' has 3 players"),
        (PLAYERS.replace("2,2,61", "2,,61"), "row 7: game '2' has 3 players"),
        (PLAYERS.replace("2,2,61", "2,2,"), "row 7: the score is missing"),
        ("player,score\nAnn,50\nBob,40", "row 1: a row for each player needs a column `game`"),
        ("game,score,goods\n1,30,20\n1,25,", "row 3: 'goods' is empty"),
        (PLAYERS.replace("score", "result"), "row 1: 'seat' suggests a row for each player"),
        (PLAYERS.replace("game,seat,score", "Spiel,Sitz,Punkte"), "row 1: is 'Punkte' a player?"),
        ("player,G1,G2\nAnn,50,45\nBob,40,55", "row 1: 'player' suggests"),
        (",G1,G2,G3\nAnn,50,45,41\nBob,40,55,47", "row 2: is 'Ann' a player? If so, transpose"),
        ("Name,Jan,Feb\nAnn,50,45\nBob,40,55", "row 2: is 'Ann' a player?"),
        (",one,two\nSeat 1,50,45\nSeat 2,40,55", "row 2: is 'Seat 1' a player?"),
        ("Ann,Bob,Cy,Gesamt\n50,44,38,132\n41,,52,93", "row 1: 'Gesamt' is the sum"),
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
        ("seat 1,seat 2,seat 3\n9,8,7\n6,5,4\n9,5,1", "finishing places"),
        ("Ann,Bob,Cy\n50,44,38\n41,0,52", "row 3 has a score of 0"),
        ("game,score,goods,palaces\n1,30,20,10\n1,25,10,15", "without connections, bonus"),
        (
            "game,score,goods,palaces,connections,bonus,special,hand\n1,6,1,1,1,1,1,1\n1,7,1,1,1,1,1,1",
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
    book = workbook(tmp_path / "b.xlsx", Old=SEATS.replace("51", "5"), New=NAMES)
    with pytest.raises(InputError, match="'Old', 'New' could each hold scores"):
        read_score_sheet(book)
    assert scores_of(read_score_sheet(book, sheet="new")) == SCORES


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
        stream.truncate(10**8)
    wide.write_text("1," * 1000)
    tracemalloc.start()
    for path in (packed, long, wide):
        with pytest.raises(InputError, match="the limit of"):
            read_score_sheet(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
