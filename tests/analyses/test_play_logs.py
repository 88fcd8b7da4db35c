"""The logs of BG Stats and BoardGameGeek. All of these people and plays are invented."""

import json

import pytest

from tajsim import InputError
from tajsim.analyses.playtests.sheet import read_score_sheet
from tajsim.simcore.edition import load_edition

PEOPLE = ("Zoë", "Bob", "Cy")
# The game's number on BoardGameGeek, the scores, the seats, and whether the play is marked.
PLAYS = [
    (475, ("51", "44", "47"), ("2", "3", "1"), False),
    (13, ("50", "48", "46"), ("", "", ""), False),
    (475, ("30+20+11-3", "61", "52-3"), ("", "", ""), False),
    (475, ("40", "45", "52"), ("", "", ""), True),
    (475, ("40", "", "52"), ("", "", ""), False),
    (475, ("", "", ""), ("", "", ""), False),
    (475, ("1", "3", "2"), ("", "", ""), False),
    (475, ("55", "48", "57"), ("", "1", ""), False),
    (475, ("55", "0", "57"), ("", "", ""), False),
    (475, ("55", "lots", "57"), ("", "", ""), False),
]


def bg_stats(plays=PLAYS):
    def play(number, game, scores, seats, is_marked):
        players = [
            {"playerRefId": place, "score": score or None, "seatOrder": 0, "startPlayer": False}
            | ({"startPosition": seat} if seat else {})
            for place, (score, seat) in enumerate(zip(scores, seats, strict=True))
        ]
        return {
            **{"uuid": f"u{number}", "playDate": f"2024-01-{number:02} 20:00:00"},
            **{"gameRefId": 7 if game == 475 else 475, "ignored": is_marked},
            "playerScores": players,
        }

    return json.dumps(
        {
            "games": [{"id": 7, "bggId": 475, "name": "TM"}, {"id": 475, "bggId": 13, "name": "X"}],
            "players": [{"id": place, "name": name} for place, name in enumerate(PEOPLE)],
            "plays": [play(number, *each) for number, each in enumerate(plays, 1)],
        },
        ensure_ascii=False,
    )


def bgg_xml(plays=PLAYS):
    lines = ['<?xml version="1.0" encoding="utf-8"?>', '<plays username="zoe">']
    for number, (game, scores, seats, is_marked) in enumerate(plays, 1):
        lines.append(f'<play id="{number}" date="2024-01-{number:02}" quantity="1"')
        lines.append(f' incomplete="{is_marked:d}"><item name="X" objectid="{game}"/><players>')
        for name, score, seat in zip(PEOPLE, scores, seats, strict=True):
            lines.append(f'<player name="{name}" score="{score}" startposition="{seat}"/>')
        lines.append("</players></play>")
    return "\n".join([*lines, "</plays>"])


def bgg_csv(plays=PLAYS):
    parts = ("username", "name", "startposition", "color", "score", "win")
    titles = (f"player {number} {part}" for number in range(1, 9) for part in parts)
    lines = [",".join(["play ID,game ID,game name,date,incomplete", *titles])]
    for number, (game, scores, seats, is_marked) in enumerate(plays, 1):
        players = map("u,{},{},red,{},".format, PEOPLE, seats, scores)
        lines.append(f"{number},{game},X,2024-01-{number:02},{is_marked:d},{','.join(players)}")
    return "\n".join(lines)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "a.bgsplay").write_bytes(text.encode(encoding))
        return read_score_sheet(tmp_path / "a.bgsplay", load_edition(), **options)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("log", [bg_stats, bgg_xml, bgg_csv])
def test_whole_games_of_taj_mahal_are_read_and_the_rest_are_listed(read, log, encoding):
    sheet = read(log(), encoding)
    assert [(game.scores, game.seated, game.starter, game.people) for game in sheet.games] == [
        ((47, 51, 44), True, None, ("Cy", "Zoë", "Bob")),
        ((58, 61, 49), False, None, PEOPLE),
        ((55, 48, 57), False, 1, PEOPLE),
    ]
    # A CSV file has a header in its first row.
    word, shift = ("row", 1) if log is bgg_csv else ("play", 0)
    plays = [f"{word} {number + shift}" for number in (4, 5, 6, 7, 9, 10)]
    found = [each.where for each in sheet.left_out if not each.where.startswith("column")]
    assert found == ["other games", *plays, f"seats of {word} {8 + shift}"]


def test_a_marked_play_can_be_put_back_but_not_one_without_scores(read):
    assert read(bg_stats(), keep="play 4").games[2].scores == (40, 45, 52)
    with pytest.raises(InputError, match="play 5 cannot be kept: the score is missing for 'Bob'"):
        read(bg_stats(), keep="play 5")


def test_a_play_counts_once(read):
    text = bgg_xml([PLAYS[0], PLAYS[2]]).replace('id="2"', 'id="1"')
    sheet = read(text.replace('quantity="1"', 'quantity="3"'))
    assert len(sheet.games) == 1
    assert sheet.left_out[0].why == "it repeats play 1"


def test_bg_stats_says_who_started_and_who_has_no_name(read):
    log = json.loads(bg_stats([PLAYS[2]]))
    log["plays"][0]["playerScores"][2] |= {"startPlayer": True, "score": 49.0}
    log["players"][0]["isAnonymous"] = True
    log["players"][2]["name"] = "Bob"
    (game,) = read(json.dumps(log)).games
    assert (game.starter, game.people) == (2, ("", "Bob", "Bob (2)"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (bg_stats(PLAYS[1:2]), "none of its 1 plays is of Taj Mahal"),
        (bgg_xml(PLAYS[5:6]), "play 1: it has no scores"),
        (bg_stats(PLAYS[6:7]), "finishing places"),
        (bg_stats()[:-9], "not valid JSON"),
        (bgg_xml()[:-9], "not valid XML"),
        ('{"games": []}', "it lacks 'plays'"),
        ('{"games": [3], "plays": 4}', "not a log of plays"),
        ("<html></html>", "not a log of plays"),
        ('<!DOCTYPE p [<!ENTITY a "b">]><plays>&a;</plays>', "not a log of plays"),
    ],
    ids=range(9),
)
def test_a_log_without_games_is_refused_with_the_cause(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_a_log_may_be_far_larger_than_other_files(read):
    assert len(read(bg_stats(PLAYS[:1] + PLAYS[1:2] * 5000)).games) == 1
