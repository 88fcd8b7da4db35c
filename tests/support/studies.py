"""Small studies with fast players, whose results the rules or the yardsticks' figures give."""

import tomli_w

from tajsim.analyses.study import play_study
from tajsim.reports.page_one.answers import answers

CHEAP = {
    "players": 4,
    "player": "random",
    "checker": "random",
    "strategies": ["greedy", "random"],
    "variants": [],
    "budget": 200,
}


def study_file(folder, **keys):
    path = folder / "study.toml"
    given = {key: value for key, value in (CHEAP | keys).items() if value is not None}
    path.write_text(tomli_w.dumps(given), encoding="utf-8")
    return path


def played(folder, keys=None, **options):
    return play_study(study=study_file(folder, **keys or {}), seed=1, jobs=1, **options)


def answer(run, topic):
    return next(each for each in answers(run) if each.topic == topic)


def headline(run, topic):
    return run.headlines.set_index("topic").loc[topic]
