"""Sheets as clubs keep them, each with the games that its keeper meant. `/` starts a line."""

from functools import cache

import pytest

from tajsim import InputError
from tajsim.analyses.playtests.sheet import read_score_sheet
from tajsim.simcore.edition import load_edition

A, B, C, D = (51, 44, 47), (58, 61, 49), (40, 45, 52), (55, 48, 57)
HEAD, TWO = "Date,Ann,Bob,Cy", "5 Jan,51,44,47 / 12 Jan,58,61,49"
THREE = f"{HEAD} / {TWO} / 19 Jan,40,45,52"

# The sheet, its games, and the `where` of all that is left out.
READ = {
    "totals": (
        f"{THREE} / Season total,149,150,148 / Average,49.7,50,49.3",
        [A, B, C],
        "row 5, row 6",
    ),
    "a sum in a cell": (
        f"{HEAD},Di / 5 Jan,51,44,47, / 12 Jan,58,51,49,48+14",
        [A, (58, 51, 49, 62)],
        "",
    ),
    "places as headings": (
        "Date,Winner,2nd,3rd,4th / 5 Jan,60,47,44,38 / 12 Jan,61,58,49,40",
        [(60, 47, 44, 38), (61, 58, 49, 40)],
        "",
    ),
    "a surname": (
        f"{HEAD},Sam Day / 5 Jan,51,44,47,60 / 12 Jan,58,61,49,40",
        [(*A, 60), (*B, 40)],
        "",
    ),
    "high score": (
        f"{HEAD},High score / 5 Jan,51,44,47,51 / 12 Jan,58,61,49,61",
        [A, B],
        "column E",
    ),
    "another title": (
        "Date,Game,Ann,Bob,Cy / 5 Jan,Taj Mahal,51,44,47 / 12 Jan,Catan,10,8,6",
        [A],
        "row 3",
    ),
    "flags of wins": (
        "play ID,player 1 score,player 1 win,player 2 score,player 2 win,player 3 score,"
        "player 3 win / 901,51,1,44,,47, / 902,58,,61,1,49,",
        [A, B],
        "column C, column E",
    ),
    "a title in each row": (
        "Play ID,Game,Player,Score / 1,Taj Mahal,Ann,51 / 1,Taj Mahal,Bob,44 / 1,Taj Mahal,Cy,47"
        " / 2,Taj Mahal,Ann,58 / 2,Taj Mahal,Bob,61 / 2,Taj Mahal,Cy,49",
        [A, B],
        "",
    ),
    "dates for games": (
        "Date,Player,Score / 5 Jan,Ann,51 / 5 Jan,Bob,44 / 5 Jan,Cy,47 / 12 Jan,Ann,58"
        " / 12 Jan,Bob,61 / 12 Jan,Cy,49",
        [A, B],
        "",
    ),
    "German": (
        "Spieleabend 2024 / Nr.;Datum;Jürgen;Anke;Uwe;Dauer;Sieger / 1;05.01.24;51;44;47;90;Jürgen"
        " / 2;12.01.24;58;61;49;75;Anke / 3;19.01.24;40;45;52;80;Uwe / ;Ø;49,67;50;49,33;81,67;",
        [A, B, C],
        "column A, column F, row 6",
    ),
    "Finnish": (
        "Pvm;Aino;Eero;Max;Paras;Yhteensä / 5.1.;51;44;47;51;142 / 12.1.;58;61;49;61;168"
        " / 19.1.;40;45;52;52;137 / Keskiarvo;50;50;49;55;149 / Ennätys;58;61;52;61;168",
        [A, B, C],
        "column A, column E, column F, row 5, row 6",
    ),
    "Japanese": (
        "日付,ゲーム,太郎,花子,健 / 1月5日,タージマハル,51,44,47 / 1月12日,タージマハル,58,61,49"
        " / 1月19日,アズール,72,55,63 / 合計,,181,160,159",
        [A, B],
        "row 4, row 5",
    ),
    "a summary on top": (
        f"{HEAD} / So far,149,150,148 / Form,50,50,49 / {TWO} / 19 Jan,40,45,52",
        [A, B, C],
        "row 2, row 3",
    ),
    "a summary for each month": (
        f"{HEAD} / {TWO} / January,55,53,48 / 2 Feb,40,45,52 / 9 Feb,55,48,57 / February,48,47,55",
        [A, B, C, D],
        "row 4, row 7",
    ),
    "no labels at all": (
        "Ann,Bob,Cy / 51,44,47 / 58,61,49 / 40,45,52 / 149,150,148 / 50,50,49 / 58,61,52",
        [A, B, C],
        "row 5, row 6, row 7",
    ),
    "a dated summary": (f"{THREE} / 2024,50,50,49", [A, B, C], "row 5"),
    "counts": (
        f"{THREE} / Played,3,3,3 / Won,1,1,1 / %,33%,33%,33%",
        [A, B, C],
        "row 5, row 6, row 7",
    ),
    "columns without telling names": (
        f"{HEAD},Top,Wooden spoon,Par / 5 Jan,51,44,47,51,44,47 / 12 Jan,58,61,49,61,49,56"
        " / 19 Jan,40,45,52,52,40,46",
        [A, B, C],
        "column E, column F, column G",
    ),
    "the winning score first": (
        "When,To beat,Ann,Bob,Cy / 5 Jan,51,51,44,47 / 12 Jan,61,58,61,49 / 19 Jan,52,40,45,52",
        [A, B, C],
        "column B",
    ),
    "a gap and a rating": (
        f"{HEAD},Gap,Fun / 5 Jan,51,44,47,7,8 / 12 Jan,58,61,49,12,9 / 19 Jan,40,45,52,12,7",
        [A, B, C],
        "column E, column F",
    ),
    "league points beside scores": (
        "Date,Ann,Ann LP,Bob,Bob LP,Cy,Cy LP / 5 Jan,51,30,44,10,47,20 / 12 Jan,58,20,61,30,49,10",
        [A, B],
        "column C, column E, column G",
    ),
    "running totals beside scores": (
        "Date,Ann,so far,Bob,so far,Cy,so far / 5 Jan,51,51,44,44,47,47"
        " / 12 Jan,58,109,61,105,49,96",
        [A, B],
        "column C, column E, column G",
    ),
    "two header rows": (
        ",Ann,,Bob,,Cy, / Date,Score,Place,Score,Place,Score,Place / 5 Jan,51,1,44,3,47,2"
        " / 12 Jan,58,2,61,1,49,3",
        [A, B],
        "column C, column E, column G",
    ),
    "standings at the side": (
        f"{HEAD},,Who,Best,Won / 5 Jan,51,44,47,,Ann,58,1 / 12 Jan,58,61,49,,Bob,61,1"
        " / 19 Jan,40,45,52,,Cy,52,1",
        [A, B, C],
        "column G, column H",
    ),
    "standings below": (
        f"{THREE} /  / League,Best,Worst,Last / Ann,58,40,40 / Bob,61,44,45 / Cy,52,47,52",
        [A, B, C],
        "rows 6 to 9",
    ),
    "a new season with new people": (
        f"2023 / {HEAD} / {TWO} /  / 2024 / Date,Cy,Eve,Ann / 4 Jan,40,45,52",
        [A, B, C],
        "row 1, row 6",
    ),
    "a section for each title": (
        f"Taj Mahal / {HEAD} / {TWO} /  / Azul / {HEAD} / 19 Jan,62,55,48",
        [A, B],
        "row 8",
    ),
    "titles with alike scores": (
        "Datum,Spel,Joost,Anouk,Wim / 5-1,Azul,62,55,48 / 5-1,taj mahal,51,44,47"
        " / 12-1,Taj Mahal (2018),58,61,49 / 12-1,Ra,40,38,51 / 19-1,Taj Mahl,40,45,52",
        [A, B, C],
        "row 2, row 5",
    ),
    "other games without titles": (
        f"{HEAD} / {TWO} / 13 Jan,10,8,6 / 14 Jan,121,98,134 / 19 Jan,40,45,52",
        [A, B, C],
        "row 4, row 5",
    ),
    "a name beside each score": (
        "Date,Winner,Score,Second,Score,Third,Score / 5 Jan,Ann,51,Cy,47,Bob,44"
        " / 12 Jan,Bob,61,Ann,58,Cy,49",
        [(51, 47, 44), (61, 58, 49)],
        "",
    ),
    "French pairs": (
        "Date;Joueur 1;Points 1;Joueur 2;Points 2;Joueur 3;Points 3;Joueur 4;Points 4"
        " / 05-01-24;Zoé;51;Luc;44;Éva;47;; / 12-01-24;Luc;58;Éva;61;Zoé;49;Max;40",
        [A, (*B, 40)],
        "",
    ),
    "names in the cells": (
        "Date,1st,2nd,3rd / 5 Jan,Ann 51,Cy 47,Bob 44 / 12 Jan,Bob (61),Ann (58),Cy (49)",
        [(51, 47, 44), (61, 58, 49)],
        "",
    ),
    "zeros for the absent": (
        f"{HEAD},Di / 5 Jan,51,44,47,0 / 12 Jan,0,58,61,49 / 19 Jan,0,0,0,0",
        [A, B],
        "cell B3, cell E2, row 4",
    ),
    "cancelled and abandoned": (
        f"{HEAD},Notes / 5 Jan,51,44,47,Bob built the Taj Mahal / 8 Jan,cancelled"
        " / 10 Jan,31,28,35,abandoned after visit 9 / 12 Jan,58,61,49,",
        [A, B],
        "row 3, row 4",
    ),
    "a form's responses": (
        "Timestamp,Your name,Ann's score,Bob's score,Cy's score,How long did it take? (minutes)"
        " / 2024-01-05 22:10:03,Ann,51,44,47,60 / 2024-01-12 21:55:41,Cy,58,61,49,55",
        [A, B],
        "column F",
    ),
    "old game numbers and serial dates": (
        "Partita,Giorno,Ada,Ugo,Pia / 41,45296,51,44,47 / 42,45303,58,61,49",
        [A, B],
        "column B",
    ),
    "two games in a night": (
        "Date,Name,Pts,Place / 5 Jan,Ann,51,1 / ,Bob,44,3 / ,Cy,47,2 / ,Cy,58,2 / ,Ann,61,1"
        " / ,Bob,49,3",
        [A, B],
        "column D",
    ),
    "a tournament": (
        "Round,Table,Player,VP,TP / 1,1,Ann,51,5 / 1,1,Bob,44,1 / 1,1,Cy,47,3 / 1,2,Di,58,3"
        " / 1,2,Eve,61,5 / 1,2,Fay,49,1 / 2,1,Ann,40,1 / 2,1,Di,45,3 / 2,1,Eve,52,5",
        [A, B, C],
        "column E",
    ),
    "Spanish, by player": (
        "Fecha;Juego;Jugador;Puntos / 5-1;Taj Mahal;Inés;51 / 5-1;Taj Mahal;Pau;44"
        " / 5-1;Taj Mahal;Leo;40+7 / 5-1;Azul;Inés;60 / 5-1;Azul;Pau;52 / Total;;;254",
        [A],
        "row 5, row 6, row 7",
    ),
    "a table's sum among its players": (
        "Game,Player,Score / 1,Ann,51 / 1,Bob,44 / 1,Cy,47 / 1,All,142 / 2,Ann,58 / 2,Bob,61"
        " / 2,Cy,49 / 2,All,168",
        [A, B],
        "row 5, row 9",
    ),
    "Markdown": (
        "| Date | Ann | Bob | Cy | / |---|---|---|---| / | 5 Jan | 51 | 44 | 47 |"
        " / | 12 Jan | 58 | 61 | 49 |",
        [A, B],
        "",
    ),
    "a tie for the win": (f"{HEAD} / 5 Jan,51,44,51", [(51, 44, 51)], ""),
    "people with the names of other things": (
        "Date,Max,Min,Mark Best,June / 5 Jan,51,44,47,38 / 12 Jan,42,61,49,50",
        [(*A, 38), (42, 61, 49, 50)],
        "",
    ),
    "hosts for labels": ("Host,Ann,Bob,Cy / Ann,51,44,47 / Cy,58,61,49", [A, B], ""),
    "one game and its best": (f"{HEAD},Winning score / 5 Jan,51,44,47,51", [A], "column E"),
    "a running total under each game": (
        f"{HEAD} / 5 Jan,51,44,47 / so far,51,44,47 / 12 Jan,58,61,49 / so far,109,105,96",
        [A, B],
        "row 3, row 5",
    ),
    "ditto": (
        "Date,Game,Ann,Bob,Cy / 5 Jan,Taj Mahal,51,44,47 / 12 Jan,ditto,58,61,49"
        " / 19 Jan,Ra,40,45,52 / 20 Jan,ditto,41,45,52",
        [A, B],
        "row 4, row 5",
    ),
    "figures about the club": (
        f"Club,Leeds,Season,2024 / Members,12,Fee,40 /  / {HEAD} / {TWO} /  / Fees,Paid,Owed"
        " / 2024,40,35",
        [A, B],
        "row 1, row 2, rows 8 to 9",
    ),
    "a remark that sounds like a total": (
        "Date,Notes,Ann,Bob,Cy / 5 Jan,Ann wins,51,44,47 / 12 Jan,,58,61,49",
        [A, B],
        "",
    ),
    "guests": (
        f"{HEAD},Guest,Guest / 5 Jan,51,44,47,Zed 38,30 / 12 Jan,58,61,52-3,,",
        [(*A, 38, 30), B],
        "",
    ),
    "one far behind": (
        f"{HEAD},Tim / 5 Jan,51,44,47,23 / 12 Jan,58,61,49,26",
        [(*A, 23), (*B, 26)],
        "",
    ),
    "a summary like a date": (f"{THREE} / 3 games,50,50,49", [A, B, C], "row 5"),
    "a wide margin": (
        f"{HEAD},Won by / 5 Jan,71,44,47,24 / 12 Jan,38,66,39,27",
        [(71, 44, 47), (38, 66, 39)],
        "column E",
    ),
    "people called Per and Taj": (
        "Date,Per,Ed Rank,Taj,Winner / 5 Jan,51,44,47,Per / 12 Jan,58,49,61,Taj",
        [A, (58, 49, 61)],
        "",
    ),
    "best and worst as places": (
        "Date,Best,2nd best,3rd best,Worst / 5 Jan,60,47,44,38",
        [(60, 47, 44, 38)],
        "",
    ),
    "me and others": (f"Date,Me,Player 2,Player 3 / {TWO}", [A, B], ""),
    "Terraforming Mars": (
        "Date,Game,Ann,Bob,Cy / 5 Jan,Taj Mahal,51,44,47 / 12 Jan,TM,78,71,69",
        [A],
        "row 3",
    ),
    "a remark between games": (
        f"Taj Mahal / {HEAD} / {TWO} / Bob moved away / 2 Feb,40,45,52",
        [A, B, C],
        "",
    ),
    "a game without a date": (
        f"{HEAD} / 5 Jan,51,44,47 / Easter,58,61,49 / 19 May,40,45,52 / ,55,48,57",
        [A, B, C, D],
        "",
    ),
}

# The sheet, and words of its refusal.
REFUSED = {
    "places": (f"{HEAD},Di / 5 Jan,1,3,2,4 / 12 Jan,2,1,3,4 / 19 Jan,3,2,1,4", "places"),
    "league points": (f"{HEAD} / 5 Jan,5,1,3 / 12 Jan,3,5,1", "no final scores"),
    "running totals": (
        f"{HEAD} / 5 Jan,51,44,47 / 12 Jan,109,105,96 / 19 Jan,149,150,148",
        "running totals",
    ),
    "a score pad": (
        "Visit,Ann,Bob,Cy / 3,9,6,11 / 6,22,17,20 / 9,35,30,33 / 12,46,40,41 / 13,51,44,47",
        "running totals",
    ),
    "a slip of the finger": (f"{THREE} / 26 Jan,55,488,57", "(cell C5)"),
    "a dropped digit": (f"{THREE} / 26 Jan,55,4,57", "(cell C5)"),
    "a record from elsewhere": (f"{THREE} / All-time,72,68,70", "Is 'All-time' a game?"),
    "minutes in Hungarian": (
        "Dátum,Anna,Béla,Csaba,Perc / 1.5.,51,44,47,90 / 1.12.,58,61,49,75",
        "Is 'Perc' a player?",
    ),
    "only other titles": (
        "Date,Game,Ann,Bob,Cy / 5 Jan,Azul,51,44,47 / 12 Jan,Ra,58,61,49",
        "is Taj Mahal",
    ),
    "a column for each night": (
        "Nimi,5.1.,12.1.,19.1. / Aino,51,58,40 / Eero,44,61,45 / Max,47,49,52",
        "transpose",
    ),
    "Hungarian, by player": (
        "Dátum,Játékos,Pont,Áru / 1.5.,Anna,51,25 / 1.5.,Béla,44,30 / 1.5.,Csaba,47,28"
        " / 1.12.,Anna,58,35 / 1.12.,Béla,61,31 / 1.12.,Csaba,49,27",
        "a player?",
    ),
    "recent form": (f"{THREE} / Last 2,49,53,51", "Is 'Last 2' a game?"),
    "my own score again": (
        f"{HEAD},Me / 5 Jan,51,44,47,44 / 12 Jan,58,61,49,61 / 19 Jan,40,45,52,45",
        "Is 'Me' a player?",
    ),
    "places beside two figures": (f"{HEAD},Hi,Lo / 5 Jan,1,3,2,55,40", "finishing places"),
    "weeks": ("Vko,Ann,Bob,Cy / 41,51,44,47 / 43,58,61,49 / 46,40,45,52", "Is 'Vko' a player?"),
    "tables side by side": ("Date,Ann,Bob,,Date,Di,Ed / 5 Jan,51,44,,6 Jan,58,61", "side by side"),
    "ranked, with a column for each round": (
        "Sija,Nimi,R1,R2,R3 / 1,Ann,51,58,40 / 2,Bob,44,61,45 / 3,Cy,47,49,52",
        "transpose",
    ),
    "first and last alone": (
        "Date,Winning score,Last place score / 5 Jan,51,34 / 12 Jan,61,39",
        "Did only two play?",
    ),
    "two tables on one date": (
        "Date,Player,Score,Rank / 5 Jan,Ann,51,1 / 5 Jan,Bob,44,2 / 5 Jan,Cy,58,1 / 5 Jan,Di,49,2",
        "(cell D4) is a second winner",
    ),
    "a winner without a score": (f"{HEAD},Di / 5 Jan,51,44,47,won / 12 Jan,58,61,49,", "(cell E2)"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "s.csv").write_text(text.replace(" / ", "\n"), encoding="utf-8")
        return read_score_sheet(tmp_path / "s.csv", cache(load_edition)(), **options)

    return read


@pytest.mark.parametrize("name", READ)
def test_the_games_are_read_and_the_rest_is_listed(read, name):
    text, games, left_out = READ[name]
    sheet = read(text)
    assert [game.scores for game in sheet.games] == games
    assert ", ".join(each.where for each in sheet.left_out) == left_out


@pytest.mark.parametrize("name", REFUSED)
def test_what_could_mean_two_things_is_refused(read, name):
    text, words = REFUSED[name]
    with pytest.raises(InputError) as refusal:
        read(text)
    assert words in str(refusal.value)
