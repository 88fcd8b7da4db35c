"""A guide's words and pictures, as the plain data that `guide.typ` sets."""

import re
from importlib.resources import files
from typing import Any

import pandas as pd

from tajsim import __version__
from tajsim.analyses.editions import changes
from tajsim.analyses.guide.puzzles import Puzzle
from tajsim.analyses.lab.worth.prices import STAGES
from tajsim.reports.board_layout import lay_out_board
from tajsim.reports.guide.results import RULES_NOTE, Guide, gains_of
from tajsim.reports.pdf.typeset import compile_pdf
from tajsim.reports.review.options import Outlook, move_name
from tajsim.reports.views.worth import prices_note
from tajsim.reports.wording import counted, interval, listed, number, percent
from tajsim.simcore.edition import Edition, is_special, load_edition, parse_card
from tajsim.simcore.words import COURTIERS, GOODS, GROUPS

_MOST_FACES, _MOST_MOVES, _MOST_CHANGES, _MOST_LETTERS = 20, 4, 3, 40
_FEWEST_TURNS = 30  # in a cell of a chart
_HEADINGS = {"turn": "On your turn", "build": "Building", "draft": "Drafting"}
_OTHERWISE = {
    "turn": "Otherwise do what wins most if you then withdraw, at 3 points a palace and 1½ a "
    "card; passing counts 1.",
    "build": "Otherwise build where you score most.",
    "draft": "Otherwise draft white, or else the colour that you hold most of.",
}


def guide_pdf(guide: Guide, edition: Edition, puzzles: list[Puzzle]) -> bytes:
    answers = guide.positions.to_dict("records")
    content = {
        "title": "Taj Mahal",
        "subtitle": f"A guide for {guide.players} players",
        "game": _game(guide, edition),
        "maker": f"tajsim {__version__}",
        "source": f"Judged by {guide.judge}. Seed {guide.seed}. Intervals hold 95%.",
        "icons": _icons(),
        "rules": _rules(guide),
        "prices": _prices(guide, edition),
        "charts": _charts(guide.staying),
        "board": _board(edition),
        "puzzles": [_puzzle(*each) for each in zip(puzzles, answers, strict=True)],
        "method": _method(),
    }
    return compile_pdf(files(__package__).joinpath("guide.typ").read_bytes(), content)


def _game(guide: Guide, edition: Edition) -> str:
    altered = changes(load_edition(), edition, guide.players)
    keys = [each for each in altered if not each.startswith(("house_rules", "counters"))]
    if len(keys) > _MOST_CHANGES or any(len(each) > _MOST_LETTERS for each in keys):
        keys = [counted(len(keys), "change")]
    keys += [counted(len(edition.house_rules), "house rule")] * bool(edition.house_rules)
    game = f"{edition.name[:_MOST_LETTERS]}, with {listed(keys)}" if keys else "the standard game"
    return f"{game}, by {guide.judge}" if "not fit" in guide.judge else game


def _icons() -> dict[str, str]:
    """Those of the browser's pages, each as a picture of its own."""
    page = files("tajsim.reports.replay").joinpath("icons.html").read_text("utf-8")
    start = '<svg xmlns="http://www.w3.org/2000/svg" fill="#26232b" color="#26232b"'
    symbols = re.findall(r'<symbol id="([\w-]+)"(.*?)</symbol>', page, re.DOTALL)
    return {name: f"{start}{rest}</svg>" for name, rest in symbols}


def _rules(guide: Guide) -> dict[str, Any]:
    rules, (wins, score) = guide.rules.to_dict("records"), guide.together.to_dict("records")
    most = max((rule["high"] for rule in rules), default=1)
    groups = [
        {
            "title": title,
            "otherwise": _OTHERWISE[decision],
            "rules": [
                {"number": n, "text": rule["text"], "gains": gains_of(rule)}
                | {"bar": rule["gain"] / most}
                for n, rule in enumerate(rules, 1)
                if rule["decision"] == decision
            ],
        }
        for decision, title in _HEADINGS.items()
    ]
    rate = percent(wins["value"], wins["value_low"], wins["value_high"])
    points = interval(score["gain"], score["low"], score["high"], signed=True)
    headlines = [
        (f"{1 / guide.players:.0%} → {wins['value']:.0%}", "wins among greedy players", rate),
        (f"{number(score['gain'], 1, signed=True)} points", "score among masters", points),
    ]
    return {
        "title": f"{counted(len(rules), 'rule')} of thumb" if rules else "Rules of thumb",
        "lead": "Follow the first rule that fits, and that you can carry out."
        if rules
        else guide.verdict,
        "groups": groups if rules else [],
        "headlines": headlines if rules else [],
        "note": "To fight is to make the cheapest play that takes the lead, or comes closest to a "
        f"lead within your reach. The lines in italics are all that “greedy” knows. {RULES_NOTE}",
    }


def _card(edition: Edition, name: str) -> dict[str, Any]:
    """Its group, and its marks: icons' names, or else short texts."""
    group, face = parse_card(name)
    marks = list(edition.symbols_on(name))
    if group == "special":
        card = edition.specials[face]
        marks += ["any-colour"] * card.any_colour + ["card"] * bool(card.draw)
        marks += [f"+{card.points}"] * bool(card.points)
    return {"group": group, "marks": marks}


def _marks(edition: Edition, thing: str, kind: str) -> list[str]:
    if kind == "special":
        return list(_card(edition, f"special:{thing[len('the ') : -len(' card')]}")["marks"][:3])
    if kind == "face":
        return thing.removeprefix("white ").split("+")
    named = [word for word in thing.split() if word in (*COURTIERS, *GOODS)]
    return named or {"card": ["card"], "palace": ["taj"]}.get(kind, [])


def _reach(value: float, low: float, high: float, least: float = 0.1) -> float:
    """The longer side of an interval."""
    return max(high - value, value - low, least)


def _prices(guide: Guide, edition: Edition) -> dict[str, Any]:
    prices = guide.prices.query("kind != 'points'")
    most, faces, others = max(prices["points"].abs().max(), 1), [], []
    for (thing, kind), own in prices.groupby(["thing", "kind"], sort=False):
        by_stage = {row["stage"]: row for row in own.to_dict("records")}
        cells = [
            (
                number(row["points"], 1),
                f"±{_reach(row['points'], row['low'], row['high']):.1f}",
                max(row["points"], 0) / most,
            )
            if (row := by_stage.get(stage))
            else ("–", "", 0)
            for stage in STAGES
        ]
        name, marks = str(thing), _marks(edition, str(thing), str(kind))
        entry = {"name": name, "marks": marks, "cells": cells}
        entry["kind"] = "white" if name.startswith("white ") else kind
        if kind == "face":
            faces.append((own["points"].mean(), entry))
        else:
            others.append(entry)
    faces.sort(key=lambda each: -each[0])
    shown = [entry for _, entry in faces]
    if left_out := max(len(shown) - _MOST_FACES, 0):
        del shown[_MOST_FACES // 2 : _MOST_FACES // 2 + left_out]
    shown.sort(key=lambda entry: entry["kind"] == "white")
    visits = dict(zip(prices["stage"], prices["visit"], strict=True))
    return {
        "stages": [
            (stage, f"visit {visits[stage]}" if stage in visits else "") for stage in STAGES
        ],
        "tables": [("In the draft", shown), ("In your possession", others)] if len(prices) else [],
        "note": f"Masters were given these at random, in {counted(guide.games, 'game')} played to "
        f"the end. {prices_note(guide.prices)} "
        "A good's price includes what it scores at once. A palace's does not; its roads are those "
        "to provinces still to come."
        + (f" {counted(left_out, 'face')} of middling price: see --json." if left_out else ""),
    }


def _span(band: tuple[int, int], is_last: bool) -> str:
    least, most = band
    return str(least) if least == most else f"{least}+" if is_last else f"{least}–{most}"


def _charts(staying: pd.DataFrame) -> list[dict[str, Any]]:
    charts = []
    for (title, x, y), own in staying.groupby(["chart", "x", "y"], sort=False):
        cells = {
            ((c["x_from"], c["x_to"]), (c["y_from"], c["y_to"])): (
                c["stays"],
                f"{c['stays']:.0%}",
                f"±{max(100 * _reach(c['stays'], c['low'], c['high'], 0), 1):.0f}",
            )
            if c["turns"] >= _FEWEST_TURNS
            else None
            for c in own.to_dict("records")
        }
        if not any(cells.values()):
            continue
        across, down = (sorted({key[side] for key in cells}) for side in (0, 1))
        rows = [
            (_span(band, band == down[-1]), [cells.get((each, band)) for each in across])
            for band in reversed(down)
        ]
        columns = [_span(each, each == across[-1]) for each in across]
        charts.append({"title": title, "x": x, "y": y, "columns": columns, "rows": rows})
    return charts


def _board(edition: Edition) -> dict[str, Any]:
    board = edition.board
    layout = lay_out_board(board.provinces, board.roads)
    return {
        "size": (layout.width, layout.height),
        "provinces": [
            (
                name,
                [cell.round(2).tolist() for cell in cells],
                layout.province_labels[name].tolist(),
            )
            for name, cells in layout.regions.items()
        ],
        "roads": [
            (*ends, line.round(2).tolist())
            for ends, line in zip(board.roads, layout.roads, strict=True)
        ],
        "cities": [
            (name, board.cities[name], at.tolist(), layout.city_labels[name].tolist())
            for name, at in layout.cities.items()
        ],
    }


def _puzzle(puzzle: Puzzle, answer: Any) -> dict[str, Any]:
    """The position has only what its seat may know."""
    outlook = Outlook(puzzle.position)
    view, edition = outlook.view, outlook.edition

    def cards(names: list[str]) -> list[dict[str, Any]]:
        ordered = sorted(names, key=lambda name: GROUPS.index(parse_card(name)[0]))
        return [_card(edition, name) for name in ordered]

    seats = []
    for seat, facts in outlook.seats.items():
        is_own = seat == outlook.seat
        held = view["hand"] if is_own else facts["known_cards"]
        hidden = facts["hand_size"] - sum(not is_special(name) for name in held)
        counters = (view["counters"] if is_own else {}) | facts["counters"]
        words = ["you"] * is_own + [counted(facts["score"], "point")]
        words += [f"{name} {value}" for name, value in counters.items()]
        words += ["withdrawn"] * (not facts["staying"] and not is_own)
        seats.append(
            {
                "is_own": is_own,
                "words": " · ".join(words),
                "holdings": [(k, n) for k, n in (facts["tokens"] | facts["goods"]).items() if n],
                "played": cards(facts["played"]),
                "hand": cards(held) + [{"group": "unknown", "marks": [str(hidden)]}] * (hidden > 0),
                "palaces": facts["palaces"],
            }
        )
    shown = puzzle.moves[:_MOST_MOVES]
    if puzzle.tempting not in shown:
        shown[-1] = puzzle.tempting
    visits = zip(view["province_order"], puzzle.position.box.province_tiles, strict=True)
    return {
        "title": f"Visit {view['visit']}: {answer['question']}",
        "visit": view["visit"],
        "province": view["province"],
        "order": {name: (visit, list(goods)) for visit, (name, goods) in enumerate(visits, 1)},
        "tiles": view["bonus_tiles"],
        "prizes": view["open_prizes"],
        "display": cards(view["display"]),
        "seats": seats,
        "answer": move_name(puzzle.moves[0].move),
        "reason": answer["reason"],
        "moves": [
            {
                "name": move_name(each.move),
                "cards": cards(list(each.move.cards)),
                "note": outlook.note(each.move),
                "is_obvious": each.move == puzzle.obvious,
                "loss": _loss(*each.points) if rank else "best",
            }
            for rank, each in enumerate(shown)
        ],
    }


def _loss(value: float, low: float, high: float) -> str:
    return f"{number(value, 1)} ({number(low, 1)} to {number(high, 1)})"


def _method() -> list[str]:
    return [
        "Every figure here comes from games between programs. A master is the strongest of them, "
        "and greedy takes whatever scores most at once. Your friends play like neither.",
        "A master's ratings suggested the rules, and games chose among them. They mend greedy's "
        "faults, and leave it far weaker than a master: a strong player will know when to break "
        "them. The script beside this file plays them.",
        "The positions are from games between masters, where the obvious move, which is greedy's, "
        "was not the best. A loss is in points of the final lead, from what that seat could know.",
        "The deck is approximate, and the roads and bonus tiles are assumed, unless the edition "
        "corrects them. This guide is unofficial.",
    ]
