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
    path.write_text(tomli_w.dumps(CHEAP | keys), encoding="utf-8")
    return path


def played(folder, keys=None, **options):
    return play_study(study=study_file(folder, **keys or {}), seed=1, jobs=1, **options)


def sentences(run):
    return [answer.verdict + answer.evidence for answer in answers(run)]


def headline(run, topic):
    return run.headlines.set_index("topic").loc[topic]
