"""Who plays what in a study."""

from typing import NamedTuple

from tajsim.analyses.lab import rungs
from tajsim.analyses.lab.lineups import PLANS, Lineup, built_in, names
from tajsim.analyses.request import Request
from tajsim.analyses.study.checks import DEEPER, OWN, TWIN
from tajsim.analyses.study.file import StudyFile
from tajsim.analyses.study.seating import Rung
from tajsim.simcore.strategy import Strategy

OWN_STRATEGIES = "own strategies"


class Cast(NamedTuple):
    main: Rung
    by_masters: bool
    plans_by: str
    others: dict[str, Rung]  # who check page one
    lower: tuple[Rung, ...]
    ladder: tuple[str, ...]
    steps: tuple[Lineup, ...]
    surveyor: Strategy  # fills the table in the survey, where a master would be too slow
    field: Lineup
    yardsticks: Lineup  # expert, greedy and random
    built_in: tuple[str, ...]


def cast_of(request: Request, chosen: StudyFile, players: int) -> Cast:
    """A lone strategy fills the table too."""
    typed = chosen.strategies or PLANS
    roles = [chosen.player or (typed[0] if len(typed) == 1 else rungs.MASTER)]
    roles += ["expert", "greedy", "random"]
    specs = [*roles, *typed, *filter(None, [chosen.checker])]
    found = request.strategies(specs)
    player, expert, greedy, random = found[: len(roles)]
    field = tuple(dict.fromkeys(found[len(roles) :][: len(typed)]))
    shipped = [each.name for spec, each in zip(specs, found, strict=True) if _ships(spec, each)]
    are_plans = all(name in PLANS and name in shipped for name in names(field))
    is_master = rungs.is_master(player)

    def plans(by: Strategy) -> Lineup:
        made = [rungs.replayed(name, by) for name in names(field)] if are_plans else []
        return tuple(filter(None, made)) if field[1:] else ()

    skill = (player, expert) if is_master else (expert, greedy)
    promoted = plans(player) if is_master else ()
    main = Rung(player=player, plans=promoted or (field if field[1:] else ()), skill=skill)
    checkers = {OWN: found[-1]} if chosen.checker else {}
    if is_master or not chosen.checker:
        master, twin = built_in(rungs.MASTER, rungs.TWIN)
        deeper = rungs.deeper(player if is_master else master, players)
        twin = master if rungs.base_of(player) == rungs.TWIN else twin
        checkers = {DEEPER: deeper, TWIN: twin, **checkers}
        shipped += [deeper.name, twin.name]
    others = {
        role: Rung(player=each, plans=plans(each), skill=(each, skill[1]))
        for role, each in checkers.items()
    }
    ladder = sorted(dict.fromkeys([greedy, expert, player]), key=_height)
    steps = [(greedy, random), (expert, greedy)]
    if DEEPER in checkers:
        ladder.append(checkers[DEEPER])
        steps.append((checkers[DEEPER], player if is_master else expert))
    return Cast(
        main=main,
        by_masters=is_master,
        plans_by=player.name if promoted else expert.name if are_plans else OWN_STRATEGIES,
        others=others,
        lower=tuple(
            Rung(player=each, plans=plans(each) if promoted else ())
            for each in (greedy, expert)
            if each != player
        ),
        ladder=tuple(names(ladder)),
        steps=tuple(pair for pair in steps if pair != skill),
        surveyor=expert if is_master else player,
        field=field,
        yardsticks=(expert, greedy, random),
        built_in=tuple(dict.fromkeys(shipped)),
    )


def _height(strategy: Strategy) -> int:
    base = rungs.base_of(strategy)
    return (*rungs.BELOW_MASTER, base).index(base)


def _ships(spec: str, strategy: Strategy) -> bool:
    """As it ships: a file may take a built-in's name, and parameters change how it plays."""
    return ":" not in spec and spec.lower().partition("@")[0] == strategy.name
