"""Who plays what in a study."""

from typing import NamedTuple

from tajsim.analyses.lab import seating
from tajsim.analyses.lab.checks import DEEPER, OWN, TWIN
from tajsim.analyses.lab.curves import curve_lineup
from tajsim.analyses.lab.retuning import with_practice
from tajsim.analyses.lab.seating import PLANS, Lineup, built_in, names
from tajsim.analyses.lab.sweep import SkillLevel
from tajsim.analyses.request import Request
from tajsim.analyses.study.file import StudyFile
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition
from tajsim.strategies.plans.tilting import has_tastes

OWN_STRATEGIES = "own strategies"


class Roles(NamedTuple):
    main: SkillLevel
    by_masters: bool
    plans_by: str
    others: dict[str, SkillLevel]  # who check page one
    lower: tuple[SkillLevel, ...]
    ladder: tuple[str, ...]
    steps: tuple[Lineup, ...]
    field: Lineup
    built_in: tuple[str, ...]


def roles_of(
    request: Request, chosen: StudyFile, players: int, retune: bool, retune_games: int | None
) -> Roles:
    """A lone strategy fills the table too."""
    typed = chosen.strategies or PLANS
    roles = [chosen.player or (typed[0] if len(typed) == 1 else seating.MASTER)]
    roles += ["expert", "greedy", "random"]
    specs = [*roles, *typed, *filter(None, [chosen.checker])]
    found = with_practice(tuple(request.strategies(specs)), retune, retune_games)
    player, expert, greedy, random = found[: len(roles)]
    field = tuple(dict.fromkeys(found[len(roles) :][: len(typed)]))
    shipped = [each.name for spec, each in zip(specs, found, strict=True) if _ships(spec, each)]
    are_plans = all(name in PLANS and name in shipped for name in names(field))
    is_master = seating.is_master(player)

    def curves(by: Strategy) -> Lineup:
        return curve_lineup(by, names(field)) if are_plans and field[1:] and has_tastes(by) else ()

    skill = (player, expert) if is_master else (expert, greedy)
    plans = field if field[1:] else ()
    if is_master and are_plans:
        plans = tuple(filter(None, (seating.replayed(name, player) for name in names(plans))))
    planner = player if has_tastes(player) else expert
    main = SkillLevel(player=player, plans=plans, curves=curves(planner), skill=skill)
    checkers = {OWN: found[-1]} if chosen.checker else {}
    if is_master or not chosen.checker:
        master, twin = built_in(seating.MASTER, seating.TWIN)
        deeper = seating.deeper(player if is_master else master, players)
        twin = master if seating.base_of(player) == seating.TWIN else twin
        twin = seating.adapting(twin, Definition.of(player).adapt or 1)
        checkers = {DEEPER: deeper, TWIN: twin, **checkers}
        shipped += [deeper.name, twin.name]
    others = {
        role: SkillLevel(player=each, curves=curves(each), skill=(each, skill[1]))
        for role, each in checkers.items()
    }
    ladder = sorted(dict.fromkeys([greedy, expert, player]), key=_height)
    steps = [(greedy, random), (expert, greedy)]
    if DEEPER in checkers:
        ladder.append(checkers[DEEPER])
        steps.append((checkers[DEEPER], player if is_master else expert))
    return Roles(
        main=main,
        by_masters=is_master,
        plans_by=planner.name if are_plans else OWN_STRATEGIES,
        others=others,
        lower=tuple(
            SkillLevel(player=each, curves=curves(each) if each != planner else ())
            for each in (greedy, expert)
            if each != player
        ),
        ladder=tuple(names(ladder)),
        steps=tuple(pair for pair in steps if pair != skill),
        field=field,
        built_in=tuple(dict.fromkeys(shipped)),
    )


def _height(strategy: Strategy) -> int:
    base = seating.base_of(strategy)
    return (*seating.BELOW_MASTER, base).index(base)


def _ships(spec: str, strategy: Strategy) -> bool:
    """As it ships: a file may take a built-in's name, and parameters change how it plays."""
    return ":" not in spec and spec.lower().partition("@")[0] == strategy.name
