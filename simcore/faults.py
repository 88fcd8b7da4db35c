"""From pydantic's errors to one message: the file, the key, the cause and the nearest match."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import shown

ModelT = TypeVar("ModelT", bound=BaseModel)

_EXPECTED = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "string": "text in quotes",
    **dict.fromkeys(("list", "tuple"), "a list in [brackets]"),
    **dict.fromkeys(("dict", "model"), "a table"),
}


class KeyFault(InputError):
    """For a validator to raise where the fault lies at `key`, below the value that it checks."""

    def __init__(self, key: Sequence[str | int], cause: str) -> None:
        super().__init__(key, cause)
        self.key, self.cause = list(key), cause

    def __str__(self) -> str:
        return f"{dotted(self.key)}: {self.cause}"


def dotted(parts: Iterable[str | int]) -> str:
    """A key such as `rules.gifts[1].seat`. Items of a list count from 1."""
    steps = (f"[{part + 1}]" if isinstance(part, int) else f".{part[:80]}" for part in parts)
    return "".join(steps).removeprefix(".")


def first_fault(error: ValidationError, model: type[BaseModel]) -> tuple[list[str | int], str]:
    """The key and the cause of the one fault to report."""
    # A mistyped key also makes the right one look missing, so it goes first.
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    key, kind = [part for part in fault["loc"] if part != "[key]"], fault["type"]
    limits = fault.get("ctx", {})
    if kind == "extra_forbidden":
        return key, unknown("key", str(key[-1])[:80], _known_keys(model, key[:-1]))
    if kind == "missing":
        return key, "this is missing"
    if kind == "value_error":
        raised = limits["error"]
        below = isinstance(raised, KeyFault)
        return (key + raised.key, raised.cause) if below else (key, str(raised))
    if kind == "literal_error" and isinstance(fault["input"], str):
        return key, unknown("word", fault["input"][:80], re.findall("'(.*?)'", limits["expected"]))
    if kind in ("too_long", "too_short"):
        bound = "at most {max_length}" if kind == "too_long" else "at least {min_length}"
        return key, f"must have {bound.format(**limits)} entries"
    expected = _EXPECTED.get(kind.removesuffix("_type"))
    cause = f"must be {expected}" if expected else fault["msg"].replace("Input should", "must")
    return key, f"{cause}, not {shown(fault['input'])}"


def _known_keys(annotation: Any, key: Sequence[str | int]) -> list[str]:
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return [name for inner in get_args(annotation) for name in _known_keys(inner, key)]
    fields = {field.alias or name: field for name, field in annotation.model_fields.items()}
    # Parts that name no field are list indices, table keys or the tags of a union.
    for index, part in enumerate(key):
        if part in fields and (names := _known_keys(fields[part].annotation, key[index + 1 :])):
            return names
    return list(fields)


def refusal(where: str, key: Sequence[str | int], cause: str) -> InputError:
    return InputError(": ".join(filter(None, (where, dotted(key), cause))))


def validated(model: type[ModelT], data: object, where: str) -> ModelT:
    """`data` as a `model`, or the InputError that says why it is not one."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise refusal(where, *first_fault(error, model)) from None
