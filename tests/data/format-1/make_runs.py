"""How runs.tar.xz was made, by the release that wrote format 1 (commit 673aeb5).

Run it with that release alone: runs made by a later one would prove nothing. For each case it
stores NAME (whole), NAME-interrupted (stopped half way) and NAME.json (what the command printed).
"""

import io
import os
import shutil
import sys
import tarfile
import tempfile
from contextlib import redirect_stdout, suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch

from tajsim.cli import main
from tajsim.simcore.runs.store import Store

HERE = Path(__file__).resolve().parent
CASES = {
    "simulate": "simulate expert merchant greedy random --games 240 --detail visits",
    "compare": "compare greedy random --against greedy --cap 2000 --players 3",
    "tournament": "tournament greedy random patient.toml --games 600 --players 3",
    "tune": "tune patient.toml --against greedy --games 3000 --out tuned.toml",
    "tune-expert": "tune expert --players 3 --games 2000 --out expert.toml",
    "fairness": "fairness random --games 1000 --players 3",
    "fairness-ladder": "fairness greedy --games 500 --players 3 --ladder-games 1",
    "whatif": "whatif expert --vary specials.points.points=1,3 --games 200",
    "whatif-retune": "whatif patient.toml greedy greedy --variant edition.toml --games 90"
    " --retune-games 2000",
    "worth": "worth greedy --games 1000 --players 3",
    "robustness": "robustness greedy --games 1000 --players 3",
    "rebalance": "rebalance greedy --games 3000 --players 3",
    "rebalance-goal": "rebalance greedy --games 600 --players 3 --goal mean_score=70"
    " --vary rules.palace_points=1,2,3",
    "report": "report --study study.toml",
    "report-variant": "report --study study.toml --variant edition.toml",
}


def printed(*arguments):
    sys.argv = ["tajsim", *arguments, "--seed", "1", "--jobs", "1", "--json"]
    with (
        redirect_stdout(io.StringIO()) as out,
        patch("tajsim.reports.pdf.command._write"),
        suppress(SystemExit),
    ):
        main()
    return out.getvalue()


def stopping_after(chunks):
    write, written = Store.write_chunk, count()

    def write_some(store, trial, played):
        if next(written) == chunks:
            raise KeyboardInterrupt
        write(store, trial, played)

    return patch.object(Store, "write_chunk", write_some)


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for source in HERE.glob("*.toml"):
        shutil.copy(source, ".")
    for name, line in CASES.items():
        Path(f"runs/{name}.json").write_text(printed(*line.split(), "--run", f"runs/{name}"))
        with stopping_after(len(list(Path("runs", name, "games").iterdir())) // 2):
            printed(*line.split(), "--run", f"runs/{name}-interrupted")
    with tarfile.open(HERE / "runs.tar.xz", "w:xz", preset=9) as archive:
        archive.add("runs", filter=anonymous)
