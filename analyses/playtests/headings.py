"""What a heading says of its column. Words are only hints: the numbers are checked as well."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from tajsim.simcore.files import folded
from tajsim.simcore.words import SOURCES

BGG_ID = 475  # Taj Mahal's, on BoardGameGeek


def _any(words: str) -> str:
    return f"(?:{'|'.join(each.replace('_', ' ?') for each in words.split())})"


POINTS = _any(
    "scores? points? pts vps? punkte? pkt siegpunkte puntos puntuacion punti punteggio punten "
    "pontos poang punkty wynik pisteet очки"
)
PLAYER = _any("player spieler(?:in)? joueur jugador giocatore speler jogador spelare gracz игрок")
NAME = _any("names? nom nombre nome naam namn imie имя")
SEAT = _any("seat sitz(?:platz)? siege asiento start(?:ing)?_position (?:turn|play(?:er)?)_order")
_GAME = _any(
    "game match play spiel partie jeu partida juego partita gioco spel potje jogo gra игра"
)
_NUMBER = "(?: ?(?:no|nr|num|number|id))?"
# Each of these is a whole heading.
_MEANINGS = {
    "play": "play ?id",
    "game": _GAME + _NUMBER,
    "title": f"(?:(?:board ?)?game ?)?title|{_GAME} ?name|board ?game|titel|titre",
    "date": _any(
        "date day night week wk kw month season session round datum tag runde fecha data jour дата"
    ),
    "table": _any("table tisch mesa tavolo tafel group event") + _NUMBER,
    "score": f"(?:(?:final|total|victory|end) ?)?{POINTS}|total|final",
    "seat": f"{SEAT}{_NUMBER}|order",
    "player": f"(?:{PLAYER} ?)?{NAME}|{PLAYER}|who|member|person",
    "players": "(?:(?:n|no|nr|num|number) (?:of )?)?players|player count|spielerzahl",
    "starter": f"(?:who )?(?:start(?:ed|er|s)?|began|went first)(?: by)?|"
    f"(?:start(?:ing)?|first|1st|premier|primer|primo) ?{PLAYER}|{PLAYER} inicial",
    "unfinished": "incomplete|unfinished|ignored?|no ?win ?stats",
    "remark": _any("notes? comments? remarks? credit"),
    "venue": _any("location venue where place host ort lieu lugar"),
    "guest": _any("guest visitor other gast invite anonymous_player") + r"(?: \d)?",
    "rank": _any("rank place position pos finish platz rang"),
    **{
        source: f"(?:{POINTS} )?{source.removesuffix('s') if source != 'bonus' else source}"
        f"(?:s|es|ing| tiles?| cards?)?(?: {POINTS})?"
        for source in SOURCES
    },
}
_PLACE = re.compile(
    _any(
        r"winn(?:er|ing) first second third fourth fifth last loser runner_up gold silver bronze "
        r"sieger(?:in)? gewinner erster zweiter dritter vierter letzter gagnant vainqueur ganador "
        r"vincitore winnaar \d(?:st|nd|rd|th|er|e|eme|o)? (?:place|platz|rank)_\d"
    )
    + f"(?: place| platz| best| highest)?(?: s)?(?: {POINTS})?"
)
# A heading or label with one of these words is about games, and is none itself.
_STATISTIC = re.compile(
    r"\b"
    + _any(
        "(?:sub)?totals? sum average avg mean median highest lowest (?:high|low|top|best|max|min)"
        "_scores? wins margin spread handicap record summe gesamt (?:durch)?schnitt mittelwert "
        "siege somme moyenne suma media promedio totale totaal gemiddelde? summa snitt razem "
        "srednia итого среднее"
    )
    + r"\b"
)
_MEASURE = re.compile(
    r"^unnamed|\(min|\b"
    + _any(
        "minutes? mins hours duration length (?:play)?time (?:spiel)?dauer (?:spiel)?zeit minuten "
        "duree temps duracion tiempo minutos durata minuti (?:speel)?duur minuter "
        "(?:spel)?tid czas время"
    )
    + r"\b"
)
_EXTREME = _any("best worst top high(?:est)? low(?:est)? maximum minimum")
_COUNTED = _any("table no nr id year index visits? seed rank rating cards")
_OF_GAMES = rf"\b(?:{POINTS}|{_GAME}|{_EXTREME}|{_COUNTED})\b"
_ABSENT = {"", "na", "n a", "nan", "null", "none", "x", "dnp", "absent", "abs", "away"}


@lru_cache(2**12)
def plain(heading: str) -> str:
    """A heading without its case, accents, punctuation or anything in brackets."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", folded(heading)))
    return " ".join(re.sub(r"\(.*?\)|\[.*?\]|[\W_]", " ", bare).split())


_OTHER_TITLES = {
    plain(title).replace(" ", "")
    for title in ("Tadsch Mahal", "Тадж-Махал", "タージマハル", "泰姬陵", "타지마할")
}


@lru_cache(2**12)
def means(heading: str, *meanings: str) -> bool:
    return any(re.fullmatch(_MEANINGS[each], plain(heading)) for each in meanings)


def is_place(heading: str) -> bool:
    return bool(_PLACE.fullmatch(plain(heading)))


def is_statistic(label: str) -> bool:
    return bool(_STATISTIC.search(plain(label)))


def is_extreme(heading: str) -> bool:
    return bool(re.fullmatch(f"{_EXTREME}(?: ?{POINTS})?", plain(heading)))


def is_last(heading: str) -> bool:
    return bool(re.match(r"(?:last|loser|letzter)\b", plain(heading)))


def is_no_player(heading: str) -> bool:
    """By all of its words, or by one that names a measure."""
    rest = re.sub(_OF_GAMES, "", _STATISTIC.sub("", plain(heading)))
    return (
        means(heading, "table", "score", "remark", "venue", "unfinished")
        or bool(plain(heading) and not rest.strip())
        or any(_MEASURE.search(each) for each in (plain(heading), folded(heading)))
        or "#" in heading
    )


def may_be_no_player(heading: str) -> bool:
    """Such as `Season total`, but also Tom Mean, or someone called Day."""
    return (is_statistic(heading) and not is_extreme(heading)) or means(heading, "date")


def owner(heading: str) -> str:
    """Ann, from `Ann's score`."""
    words = rf"(?:(?:final|total) )?{POINTS}|total"
    return re.sub(rf"(?i)^(?:{words})\W+|(?:['’]s)?[\W_]+(?:{words})\W*$", "", heading)


def person(name: str) -> str:
    """Empty for a name that different people go by."""
    return "" if means(name, "guest") else name


def slot(heading: str) -> tuple[int, bool, str] | None:
    """For `player 2 score`: 2, whether that is a seat, and `score`."""
    pattern = rf"(?:({POINTS}|{NAME}) ?)?(?:({SEAT})|{PLAYER}|p) ?(\d{{1,2}})(?: (?:s )?(.+))?"
    found = re.fullmatch(pattern, plain(heading))
    return (int(found[3]), bool(found[2]), found[1] or found[4] or "") if found else None


@lru_cache(2**12)
def is_blank(cell: str) -> bool:
    return plain(cell) in _ABSENT and not re.search(r"[?(\[\d]", cell)


def is_yes(cell: str) -> bool:
    """Any mark in a column of ticks."""
    is_no = re.fullmatch(r"n|no|non|nein|false|falsch|nan|n a|[0 e]+", plain(cell))
    return bool(cell.strip("-–")) and not is_no


@lru_cache(2**12)
def is_taj_mahal(title: str, is_short: bool = False) -> bool:
    """Perhaps mistyped, or with its edition. Taj or TM `is_short` for it, but may be a person."""
    words = re.sub(r"\d+(?:st|nd|rd|th)?|edition|game|\bed\b|\s", "", plain(title))
    is_near = SequenceMatcher(None, words, "tajmahal").ratio() > 0.8
    return is_near or words in _OTHER_TITLES or (is_short and words in ("taj", "tm"))
