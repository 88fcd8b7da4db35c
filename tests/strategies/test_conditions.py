"""The parsers of conditions and actions: their meaning, and any input at all."""

import re

import pytest
from deciding import decided, holds
from hypothesis import given, settings, strategies as st
from positions import position

from tajsim.simcore.conditions import steps as op
from tajsim.simcore.conditions.parsing import parse_condition
from tajsim.simcore.errors import InputError
from tajsim.simcore.facts.listing import FACTS
from tajsim.strategies.scripts.actions import ACTIONS, parse_action

seeded = settings(max_examples=250, derandomize=True, database=None, deadline=None)
KNOWN = {"visit": 5, "players": 3, "score": 11, "hand_size": 2, "palaces": 0}


@pytest.fixture(scope="module")
def scene():
    return position(visit=5, scores={1: 11}, hands={1: ["red:monk+elephant", "white:monk"]})


def joined(parts, *signs):
    return st.tuples(parts, st.sampled_from(signs), parts).map(" ".join)


# Only what Python reads the same way, so that it can be the judge.
sums = st.recursive(
    st.sampled_from([*KNOWN, "0", "1", "2", "0.5", "11"]),
    lambda part: (
        joined(part, "+", "-", "*")
        | part.map("({})".format)
        | part.map("-({})".format)
        | part.map("{} / 4".format)
        | part.map("abs({})".format)
        | st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), part, part)
    ),
    max_leaves=4,
)
comparisons = joined(sums, "<", "<=", ">", ">=", "==", "!=")
conditions = st.recursive(
    comparisons | st.builds("{} < {}".format, comparisons, sums) | st.sampled_from(list(KNOWN)),
    lambda part: joined(part, "and", "or") | part.map("not {}".format) | part.map("({})".format),
    max_leaves=4,
)


@seeded
@given(conditions)
def test_a_condition_means_what_python_makes_of_it(scene, text):
    assert holds(scene, text) == bool(eval(text, dict(KNOWN)))


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("visit = 5 unless score > 10", False),
        ("visit = 1 or visit = 5 unless palaces", True),
        ("Hand Size ≥ 2 AND visit ≠ 4", True),
        ("in_hand(Monks) = 2 and longest_color = 1", True),
        ("50% * hand_size = 1", True),
        ("score / palaces = 0", True),
        ("always", True),
        ("false or palaces", False),
    ],
)
def test_what_python_does_not_have(scene, text, truth):
    assert holds(scene, text) == truth


WORDS = [*FACTS, "and", "or", "not", "unless", "min", "abs", "would_withdraw", "monk", "red", "tea"]
WORDS += [*"()(),+-*/<>=%.1", "<=", "!=", "999999", "1e9", "٣", "²", "\0", "__import__"]
ACTION_WORDS = [*re.findall(r"\w+", " ".join([*ACTIONS, *ACTIONS.values()])), ",", "3", "visit"]
starts = st.sampled_from(["", "fight for ", "draft ", "build for ", "play ", "stay in up to "])


def soup(words):
    return st.lists(st.sampled_from(words), max_size=7).map(" ".join)


@st.composite
def slips(draw):
    """A good condition with a few characters replaced."""
    text = draw(conditions)
    at = draw(st.integers(0, len(text)))
    return text[:at] + draw(st.sampled_from([*WORDS, ""])) + text[at + draw(st.integers(0, 3)) :]


def deepest_stack(steps):
    """Each AND and OR must land on its own TRUTH, and exactly one value must remain."""
    depth = deepest = 0
    for place, step in enumerate(steps):
        if step.operation in (op.AND, op.OR):
            assert steps[place + step.skip + 1].operation == op.TRUTH
        depth += step.operation in (op.NUMBER, op.FACT, op.WOULD_WITHDRAW)
        depth -= step.operation in (op.AND, op.OR) or step.operation >= op.ADD
        assert depth >= 0
        deepest = max(deepest, depth)
    assert depth == 1
    return deepest


@seeded
@given(st.text(max_size=30) | soup(WORDS) | slips())
def test_any_condition_is_refused_or_stays_within_its_arrays(scene, text):
    try:
        steps = parse_condition(text, ())
    except InputError as error:
        assert 10 < len(str(error)) < 400
        return
    assert deepest_stack(steps) <= len(steps) <= op.MAX_STEPS
    assert decided(scene, (text, "pass"))[1] in scene.legal()


@seeded
@given(st.builds(str.__add__, starts, st.text(max_size=20) | soup(ACTION_WORDS) | sums))
def test_any_action_is_refused_or_gives_a_legal_move(scene, text):
    try:
        action = parse_action(text, ())
    except InputError as error:
        assert 10 < len(str(error)) < 600
        return
    assert deepest_stack(action.most_cards) <= op.MAX_STEPS
    assert decided(scene, text)[1] in scene.legal()


@pytest.mark.parametrize(
    "limit", ["-3", "0 / 0", "999999 * " * 60 + "9", "1 - " + "999999 * " * 60 + "9"]
)
def test_an_absurd_number_of_cards_is_harmless(scene, limit):
    rule, _ = decided(scene, f"stay in up to {limit} cards")
    assert rule == (1 if limit.startswith("9") else None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hand_sise > 3", "did you mean 'hand_size'"),
        ("leading", "needs a symbol in brackets"),
        ("leading(elefant)", "did you mean 'elephant'"),
        ("visit = 3 or 4", "write each comparison in full"),
        ("visit <", "found the end"),
        ("(visit < 3", "expected `)`"),
        ("visit < 2000000", "limit of 1,000,000"),
        ("(" * 400 + "visit" + ")" * 400, "nested more than 16"),
        ("not " * 200 + "alone", "nested more than 16"),
        ("1+" * 200 + "1", "limit of 250"),
        ("(1<" * 14 + "1" + "<1)" * 14, "limit of 250"),
        ("visit + " * 200 + "1", "limit of 1,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        parse_condition(text, ())


@pytest.mark.parametrize(("opening", "closing"), [("(", ")"), ("abs(", ")"), ("not ", "")])
def test_sixteen_levels_are_taken_and_seventeen_are_not(scene, opening, closing):
    assert holds(scene, opening * 16 + "visit" + closing * 16)
    with pytest.raises(InputError, match="nested more than 16"):
        parse_condition(opening * 17 + "visit" + closing * 17, ())
