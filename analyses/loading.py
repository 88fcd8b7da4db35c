"""Reading a stored run of any format, in today's terms. Only this file imports the migrations."""

from importlib import import_module
from pathlib import Path
from typing import Any

from tajsim.analyses import migrations
from tajsim.analyses.experiment import Experiment
from tajsim.simcore.errors import InputError
from tajsim.simcore.faults import validated
from tajsim.simcore.runs.manifest import MANIFEST, Manifest, read_manifest
from tajsim.simcore.shell import command_line

# Each command's class. A stored run names only the command, so it cannot choose what is imported.
_EXPERIMENTS = {
    "simulate": "simulate:Simulation",
    "tune": "tuning:Tuning",
    "train": "train:Training",
    "compare": "comparison:Comparison",
    "tournament": "tournament:Tournament",
    "fairness": "lab.fairness:Fairness",
    "whatif": "lab.whatif:WhatIf",
    "worth": "lab.worth:Worth",
    "robustness": "lab.robustness:Robustness",
    "rebalance": "lab.rebalance:Rebalance",
    "calibrate": "playtests:Calibration",
    "report": "study:Study",
}


def load_manifest(folder: Path) -> Manifest:
    return read_manifest(folder, migrations.upgraded_run)


def upgraded_record(record: dict[str, Any]) -> dict[str, Any]:
    return migrations.with_old_readings(record)


def stored_experiment(manifest: Manifest) -> Experiment:
    if manifest.command not in _EXPERIMENTS:
        raise InputError(
            f"the run was made by the command {manifest.command!r}, which this release lacks"
        )
    module, name = _EXPERIMENTS[manifest.command].split(":")
    today: type[Experiment] = getattr(import_module(f"tajsim.analyses.{module}"), name)
    kind = migrations.retired_design(manifest) or today
    return validated(kind, manifest.options, f"{MANIFEST} is damaged: options")


def how_to_play_afresh(manifest: Manifest) -> str | None:
    """What to tell the user, if the run has a design that this release no longer plays."""
    if (arguments := migrations.command_to_play_afresh(manifest)) is None:
        return None
    return (
        f"This release plays `{manifest.command}` in another way, so the run cannot go on. Its "
        f"games are kept. To play it afresh: {command_line(*arguments)}"
    )
