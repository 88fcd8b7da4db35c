"""What a PDF is made of. Everything in it is plain text, never markup."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tajsim.reports.blocks import Answer, Chart, Grid, Picture, Place, Text


class Heading(NamedTuple):
    """A heading within a section."""

    text: str


class Note(NamedTuple):
    """Small print."""

    text: str


class Command(NamedTuple):
    """Something to type, set so that it can be copied."""

    text: str


class Terms(NamedTuple):
    """Words and what each means."""

    meanings: Sequence[tuple[str, str]]


class Advice(NamedTuple):
    """What a reader should take away, in a box."""

    title: str
    answers: Sequence[Answer]


class Answers(NamedTuple):
    """Findings, each between its picture and its ladder."""

    answers: Sequence[Answer]
    rungs: Sequence[str]  # the columns of the ladders


class Ranking(NamedTuple):
    places: Sequence[Place]


class Panels(NamedTuple):
    """Pictures whose marks have the same labels."""

    pictures: Sequence[Picture]


Block = Text | Grid | Chart | Heading | Note | Command | Terms | Advice | Answers | Ranking | Panels


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]


class Document(NamedTuple):
    title: str
    subtitle: str
    front: Sequence[Block]  # page one
    sections: Sequence[Section]
    strategies: Sequence[str]  # in the order in which they take colours
    files: Mapping[str, str] = {}  # saved with the figures' data
    guide: Sequence[Block] = ()  # under the contents
