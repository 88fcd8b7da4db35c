"""Which findings hold in every plausible edition."""

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.views.effects import headline, played, side_tables
from tajsim.reports.wording import listed, number, plus_minus

HEADINGS = {
    "seats": "Seat gap",
    "best_seat": "Best seat",
    "plans": "Plans",
    "skill": "Skill",
    "leader": "Early leader",
    "strongest_special": "Strongest card",
    "weakest_special": "Weakest card",
}
_MARKS = {"holds": "  ", "fails": " !", "undecided": " ?"}


def describe(run: Run) -> list[Text | Grid]:
    sides = side_tables(run)
    more = f", with side tables of {' and of '.join(sides)}" if sides else ""
    return [headline(run, summary(run)), played(run, more), _findings(run), _checks(run)]


def summary(run: Run) -> str:
    verdicts = run.findings["verdict"]
    holding, failing, open_ = ((verdicts == v).sum() for v in ("holds", "fails", "undecided"))
    parts = [
        f"{holding or 'none'} {'holds' if holding < 2 else 'hold'} in all "
        f"{len(run.variants) + 1} plausible editions",
        *[f"{failing} {'fails' if failing == 1 else 'fail'} in at least one"] * bool(failing),
        *[f"{open_} {'is' if open_ == 1 else 'are'} undecided"] * bool(open_),
    ]
    return f"Of {len(verdicts)} findings, {listed(parts)}."


def _findings(run: Run) -> Grid:
    rows = [
        (
            row.claim,
            row.verdict,
            f"{row.metric} {row.holds_if} {number(100 * row.threshold, 1).removesuffix('.0')}",
            row.fails_under,
            f"{row.holds_in} of {row.editions}",
        )
        for row in run.findings.itertuples()
    ]
    headers = ("Finding", "Verdict", "Needs, in percentage points", "Fails under", "Holds in")
    note = (
        "An undecided finding fails clearly in no edition, but is too near its line to hold in "
        "each. Four times the games (--games) would halve the intervals."
    )
    return Grid("Findings", headers, rows, note * ("undecided" in set(run.findings["verdict"])), 4)


def _checks(run: Run) -> Grid:
    rows = [
        (
            str(variant),
            *(
                plus_minus(100 * row.estimate, 100 * row.low, 100 * row.high) + _MARKS[row.verdict]
                for row in group.itertuples()
            ),
        )
        for variant, group in run.checks.groupby("variant", sort=False)
    ]
    headers = ("Edition", *(HEADINGS[finding] for finding in run.findings["finding"]))
    note = "Each finding's metric, in percentage points. ! The finding fails. ? It is undecided."
    return Grid("Each finding in each edition", headers, rows, note)
