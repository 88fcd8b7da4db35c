"""A study file: the edition, players, strategies, variants and budget."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, StrictStr

from tajsim.simcore.edition.builtin import pinned
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.faults import validated
from tajsim.simcore.files import FilePath, check_format, normalise, normalise_keys, read_toml, shown
from tajsim.simcore.numbers import count_of_games, whole_number
from tajsim.simcore.words import PLAYER_COUNTS

MOST_STRATEGIES, MOST_VARIANTS = 30, 24
# Seconds of one core: for page one, a reserve for what that leaves open, and for the survey.
BUDGETS = {"quick": (200, 0, 20), "default": (1_000, 0, 520), "thorough": (2_000, 8_600, 1_600)}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _counts(value: Any) -> list[int]:
    least, most = min(PLAYER_COUNTS), max(PLAYER_COUNTS)
    return list(dict.fromkeys(whole_number("each", n, least, most) for n in _listed(value)))


def _budget(value: Any) -> str | int:
    if not isinstance(value, str):
        return count_of_games(value, "a number of games")
    if normalise(value) not in BUDGETS:
        raise InputError(f"{unknown('budget', value[:80], BUDGETS)} (or give a number of games)")
    return normalise(value)


def _variants(value: Any) -> list[Any]:
    for each in _listed(value):
        if not (isinstance(each, str) and each.strip()):
            raise InputError(f'each must be a file or "KEY=V1,V2", not {shown(each)}')
    return list(_listed(value))


Name = Annotated[StrictStr, Field(min_length=1)]
Texts = Annotated[list[Name], Field(min_length=1, max_length=MOST_STRATEGIES)]


class StudyFile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    format: StrictInt = 1
    edition: Name | None = None
    # The first number of players is the main one.
    players: Annotated[list[int], Field(min_length=1), BeforeValidator(_counts)] | None = None
    strategies: Annotated[Texts, BeforeValidator(_listed)] | None = None
    player: Name | None = None
    checker: Name | None = None
    variants: Annotated[list[str], BeforeValidator(_variants)] | None = None
    budget: Annotated[str | int, BeforeValidator(_budget)] = "default"


def read_study(path: FilePath) -> StudyFile:
    """The file's choices, with the paths in it made relative to its own folder."""
    where = f"study file {path}"
    table = normalise_keys(read_toml(path, "study"), where)
    check_format(table.get("format", 1), where)
    study, folder = validated(StudyFile, table, where), Path(path).expanduser().parent

    def edition(name: str) -> str:
        return name if pinned(name) else _beside(folder, name)

    def strategy(spec: str) -> str:
        is_file = any(ending in spec.lower() for ending in (".toml", ".py"))
        return _beside(folder, spec) if is_file else spec

    def variant(name: str) -> str:
        return name if is_setting(name) else edition(name)

    placed = {
        "edition": study.edition and edition(study.edition),
        "player": study.player and strategy(study.player),
        "checker": study.checker and strategy(study.checker),
        "strategies": study.strategies and [strategy(spec) for spec in study.strategies],
        "variants": study.variants and [variant(name) for name in study.variants],
    }
    return study.model_copy(update=placed)


def is_setting(variant: str) -> bool:
    return "=" in variant and not variant.lower().endswith(".toml")


def _beside(folder: Path, name: str) -> str:
    # A file saved on Windows must work elsewhere too.
    return name if name.startswith("~") else str(folder / name.replace("\\", "/"))
