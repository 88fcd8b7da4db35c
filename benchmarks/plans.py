"""The plans' win rates in docs/scripts.md, and the sizes of the `master-` plans' tilts."""

import click
import numpy as np
import tomli_w
from strength import PLANS, SEED, one_seat

from tajsim.analyses.lab.questions import FOLLOWED
from tajsim.simcore.box import open_box
from tajsim.simcore.edition import Setup, load_edition
from tajsim.simcore.runs.arm import first_deal
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import resolve
from tajsim.strategies.plans import plans
from tajsim.strategies.plans.tilting import departures, tilted

SIZES = np.geomspace(0.25, 4, 9).tolist()
GAMES = 60


def followed(master, others, purpose):
    deals = range(first_deal(purpose), first_deal(purpose) + GAMES)
    box = open_box(load_edition(), 4, Setup())
    turns, *departed = departures(master, others, box, SEED, deals).sum(axis=0)
    return np.array(departed) / turns


@click.group(invoke_without_command=True)
@click.pass_context
def main(context):
    """Without a command, the win rates."""
    for plan in () if context.invoked_subcommand else PLANS:
        one_seat(plan, "greedy", 6_000)


@main.command()
@click.option("--write", is_flag=True, help="Into the newest files, which must be unreleased.")
def tilts(write):
    """The weights with which each plan departs from its master on one turn in six."""
    for plan in PLANS:
        newest = max(each for each in plans() if each.name == f"master-{plan}")
        (master,) = resolve([Definition.of(*resolve([newest.pinned])).base])
        shares = followed(master, [tilted(master, plan, size) for size in SIZES], "tune")
        sized = tilted(master, plan, float(np.interp(FOLLOWED, shares, SIZES)))
        weights = {name: round(value, 2) for name, value in Definition.of(sized).weights.items()}
        (share,), table = followed(master, [sized], "report"), tomli_w.dumps({"weights": weights})
        print(f"{newest.pinned} would depart on {share:.1%} of turns with\n{table}")
        if write:
            newest.path.write_text(newest.path.read_text().partition("[weights]")[0] + table)


if __name__ == "__main__":
    main()
