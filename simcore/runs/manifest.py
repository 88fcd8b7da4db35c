"""`run.json`: what a run is, and which arms it has begun. See docs/formats.md."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from tajsim.simcore.engine.state import RULES_VERSION
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import check_format
from tajsim.simcore.runs.arm import Arm

RUN_FORMAT = 1
MANIFEST = "run.json"


class TrialEntry(BaseModel):
    label: str
    arms: tuple[int, ...]  # numbers, from 1
    deals: int
    visits: bool = False


class Manifest(BaseModel):
    format: int = RUN_FORMAT
    rules_version: int = RULES_VERSION
    seed: int
    command: str
    finished: bool = False
    options: dict[str, Any]
    trials: list[TrialEntry] = []
    arms: list[Arm] = []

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
    if not path.is_file():
        reason = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a stored run: {reason}")
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    check_format(data.get("format") if isinstance(data, dict) else None, str(path), RUN_FORMAT)
    try:
        manifest = Manifest.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        raise InputError(f"{path} is damaged: {key}: {fault['msg']}") from None
    if any(not 0 < arm <= len(manifest.arms) for trial in manifest.trials for arm in trial.arms):
        raise InputError(f"{path} is damaged: a trial names an arm that is not there")
    return manifest
