"""`run.json`: what a run is, and which arms it has begun. See docs/formats.md."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, PrivateAttr

from tajsim.simcore.engine.state import RULES_VERSION
from tajsim.simcore.errors import InputError
from tajsim.simcore.faults import validated
from tajsim.simcore.files import check_format
from tajsim.simcore.numbers import MAX_SEED
from tajsim.simcore.runs.arm import Arm

RUN_FORMAT = 1
# How tuning draws its candidates. Runs that lack the key drew them in the first way.
TUNING_VERSION = 2
MANIFEST = "run.json"


class TrialEntry(BaseModel):
    label: str
    arms: tuple[int, ...] = Field(min_length=1)  # numbers, from 1
    deals: int = Field(ge=0, lt=10**13)
    visits: bool = False
    mark: str = ""  # what its chunks carry, to tell them from those of another run


class Manifest(BaseModel):
    format: int = RUN_FORMAT
    rules_version: int = RULES_VERSION
    tuning_version: int = TUNING_VERSION
    seed: int = Field(ge=0, le=MAX_SEED)
    command: str
    finished: bool = False
    options: dict[str, Any]
    trials: list[TrialEntry] = []
    arms: list[Arm] = []  # only ever appended to
    _encoded_arms: list[bytes] = PrivateAttr(default_factory=list)

    def to_json(self) -> bytes:
        """An arm a line. Each is encoded once, since a study rewrites the file at every stage."""
        encoded = self._encoded_arms
        encoded.extend(arm.model_dump_json().encode() for arm in self.arms[len(encoded) :])
        opening = self.model_dump_json(exclude={"arms"}).removesuffix("}").encode()
        return b'%s,"arms":[\n%s\n]}\n' % (opening, b",\n".join(encoded))

    def arms_of(self, trial: TrialEntry) -> tuple[Arm, ...]:
        return tuple(self.arms[number - 1] for number in trial.arms)

    def check_rules(self, doing: str) -> None:
        if self.rules_version != RULES_VERSION:
            raise InputError(
                f"cannot {doing}: the rules have changed. The run was played under rules version "
                f"{self.rules_version}, and this release plays version {RULES_VERSION}"
            )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    editions: dict[str, Any] = {}

    def sharing_editions(table: dict[str, Any]) -> dict[str, Any]:
        if "edition" in table:
            table["edition"] = editions.setdefault(json.dumps(table["edition"]), table["edition"])
        return table

    try:
        data = json.loads(path.read_bytes(), object_hook=sharing_editions)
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
    manifest = validated(Manifest, {"tuning_version": 1} | data, f"{path} is damaged")
    numbers = [arm for trial in manifest.trials for arm in trial.arms]
    labels = {trial.label for trial in manifest.trials}
    if numbers != list(range(1, len(manifest.arms) + 1)) or len(labels) != len(manifest.trials):
        raise InputError(f"{path} is damaged: its trials do not match its arms")
    return manifest
