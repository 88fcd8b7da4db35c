"""What an experiment found, and the file in which a finished run keeps that."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from tajsim.simcore.edition import Edition, load_edition


class Findings(NamedTuple):
    """All that is needed to tell a run, without its design or its games' sums.

    Facts (plain values) and tables are the command's JSON. No name is in both.
    """

    facts: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    files: Mapping[str, str] = {}  # scripts, editions and setups that it made, by file name
    parts: Mapping[str, "Findings"] = {}  # those of the experiments within it, by label
    editions: Mapping[str, Edition] = {}  # the one in force and then its variants, by name
    arm_labels: Mapping[int, Mapping[str, str]] = {}  # columns to add to each arm's stored rows
    command: str = ""


def to_bytes(findings: Findings) -> bytes:
    """JSON as Python writes it, with NaN and Infinity."""
    return json.dumps(_encoded(findings), default=lambda value: value.tolist()).encode()


def from_bytes(data: bytes) -> Findings:
    return _decoded(json.loads(data))


def _encoded(findings: Findings) -> dict[str, Any]:
    return findings._asdict() | {
        "tables": {name: _columns(table) for name, table in findings.tables.items()},
        "parts": {label: _encoded(part) for label, part in findings.parts.items()},
        "editions": {name: edition.difference() for name, edition in findings.editions.items()},
    }


def _decoded(stored: dict[str, Any]) -> Findings:
    return Findings(**stored)._replace(
        tables={name: _table(columns) for name, columns in stored["tables"].items()},
        parts={label: _decoded(part) for label, part in stored["parts"].items()},
        editions={name: load_edition(table) for name, table in stored["editions"].items()},
        arm_labels={int(arm): labels for arm, labels in stored["arm_labels"].items()},
    )


def _columns(table: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "type": str(column.dtype),
            "values": [None if value is pd.NA else value for value in column.tolist()],
        }
        for name, column in table.items()
    ]


def _table(columns: list[dict[str, Any]]) -> pd.DataFrame:
    # Text gets whichever type this version of pandas gives it.
    kinds = (None if each["type"] == "str" else each["type"] for each in columns)
    typed = zip(columns, kinds, strict=True)
    return pd.DataFrame({c["name"]: pd.Series(c["values"], dtype=kind) for c, kind in typed})
