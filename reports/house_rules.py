"""How often each house rule applied, as a table to print after any command's own."""

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid
from tajsim.reports.wording import interval, percent

_MOST_ROWS = 24


def house_rule_blocks(run: Run) -> list[Grid]:
    """Of many arms it shows, for each rule, the one that played most. Without rules it is empty."""
    if "house_rules" not in run.tables:
        return []
    table = whole = run.tables["house_rules"]
    if run.command == "whatif":  # its other tables play the same editions again
        table = table[~table["name"].str.contains(" / ", regex=False)]
    if run.command == "rebalance":  # only the answer's
        table = table[table["arm"].isin(run.arms_of_answer)].assign(name="the answer")
        if table.empty:
            return []
    if len(table) > _MOST_ROWS:
        largest = table.sort_values("games", ascending=False, kind="stable")
        table = largest.drop_duplicates(["rule", "text"]).head(_MOST_ROWS).sort_index()
    table = table.iloc[table.groupby(["rule", "text"], sort=False).ngroup().argsort(kind="stable")]
    note = "All seats together."
    note += " The table house_rules has every line-up and variant." * (len(table) < len(whole))
    rows = [
        (
            f"{row.rule}. {row.text}",
            row.name,
            row.strategies,
            interval(row.per_game, row.low, row.high) if row.applied else "never",
            percent(row.share, row.share_low, row.share_high),
        )
        for row in table.itertuples()
    ]
    headers = ("Rule", "In", "Players", "Times a game", "Games with any")
    if len(run.arms) == 1:
        shorter = [(row[0], *row[3:]) for row in rows]
        return [
            Grid(
                "House rules applied", (headers[0], *headers[3:]), shorter, note, name="house_rules"
            )
        ]
    return [Grid("House rules applied", headers, rows, note, labels=3, name="house_rules")]
