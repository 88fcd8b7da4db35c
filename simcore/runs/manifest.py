"""`run.json`: what a run is, and which arms it has begun. See docs/formats.md."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, PrivateAttr
from pydantic_core import to_json

from tajsim.simcore.engine.state import RULES_VERSION
from tajsim.simcore.errors import InputError
from tajsim.simcore.faults import validated
from tajsim.simcore.files import check_format
from tajsim.simcore.numbers import MAX_SEED
from tajsim.simcore.runs.arm import Arm

RUN_FORMAT = 2
MANIFEST, RESULTS = "run.json", "results.json"
# A text this long, such as a network, is stored once, and a key of `texts` stands for it.
_LONG_TEXT, _TEXT_KEY = 10_000, "$text"


class TrialEntry(BaseModel):
    label: str
    arms: tuple[int, ...] = Field(min_length=1)  # numbers, from 1
    deals: int = Field(ge=0, lt=10**13)
    visits: bool = False
    mark: str = ""  # what its chunks carry, to tell them from those of another run


class Manifest(BaseModel):
    format: int = RUN_FORMAT
    rules_version: int = RULES_VERSION
    seed: int = Field(ge=0, le=MAX_SEED)
    command: str
    finished: bool = False
    results: str = ""  # the SHA-256 of RESULTS, once the run is finished
    options: dict[str, Any]
    trials: list[TrialEntry] = []
    arms: list[Arm] = []  # only ever appended to
    _encoded_arms: list[bytes] = PrivateAttr(default_factory=list)
    _texts: dict[str, str] = PrivateAttr(default_factory=dict)  # each one's key

    def to_json(self) -> bytes:
        """An arm a line. Each is encoded once, since a study rewrites the file at every stage."""
        arms = self._encoded_arms
        arms.extend(self._encoded(arm.model_dump(mode="json")) for arm in self.arms[len(arms) :])
        opening = self._encoded(self.model_dump(mode="json", exclude={"arms"})).removesuffix(b"}")
        texts = to_json({key: text for text, key in self._texts.items()})
        return b'%s,"arms":[\n%s\n],"texts":%s}\n' % (opening, b",\n".join(arms), texts)

    def _encoded(self, table: dict[str, Any]) -> bytes:
        def shortened(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: shortened(item) for key, item in value.items()}
            if isinstance(value, list):
                return [shortened(item) for item in value]
            if isinstance(value, str) and len(value) >= _LONG_TEXT:
                return {_TEXT_KEY: self._texts.setdefault(value, str(len(self._texts) + 1))}
            return value

        return to_json(shortened(table))

    def arms_of(self, trial: TrialEntry) -> tuple[Arm, ...]:
        return tuple(self.arms[number - 1] for number in trial.arms)

    def check_rules(self, doing: str) -> None:
        if self.rules_version != RULES_VERSION:
            raise InputError(
                f"cannot {doing}: the rules have changed. The run was played under rules version "
                f"{self.rules_version}, and this release plays version {RULES_VERSION}"
            )


def read_manifest(
    folder: Path, upgrade: Callable[[dict[str, Any]], dict[str, Any]] = lambda run: run
) -> Manifest:
    """`upgrade` puts the contents of an older format into today's terms."""
    path = folder / MANIFEST
    editions: dict[str, Any] = {}
    shortened: list[tuple[dict[str, Any], str]] = []

    def sharing(table: dict[str, Any]) -> dict[str, Any]:
        if "edition" in table:
            table["edition"] = editions.setdefault(json.dumps(table["edition"]), table["edition"])
        shortened.extend((table, k) for k, v in table.items() if type(v) is dict and _TEXT_KEY in v)
        return table

    try:
        data = json.loads(path.read_bytes(), object_hook=sharing)
    except (FileNotFoundError, NotADirectoryError):
        reason = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        if folder.is_file():
            reason = "it is a file, and a run is a folder"
        raise InputError(f"{folder} is not a stored run: {reason}") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged: it is not JSON ({error})") from None
    check_format(data.get("format") if isinstance(data, dict) else None, str(path), RUN_FORMAT)
    try:
        for table, key in shortened:
            table[key] = data["texts"][table[key][_TEXT_KEY]]
    except (LookupError, TypeError):
        raise InputError(f"{path} is damaged: one of its texts is missing") from None
    manifest = validated(Manifest, upgrade(data), f"{path} is damaged")
    numbers = [arm for trial in manifest.trials for arm in trial.arms]
    labels = {trial.label for trial in manifest.trials}
    if numbers != list(range(1, len(manifest.arms) + 1)) or len(labels) != len(manifest.trials):
        raise InputError(f"{path} is damaged: its trials do not match its arms")
    return manifest
