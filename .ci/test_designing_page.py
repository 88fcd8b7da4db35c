"""The designers' walk-through runs as it is written, but with a small budget."""

import re
import shlex
from pathlib import Path

import pandas as pd
from pypdf import PdfReader
from referee import check_record

import tajsim

PAGE = (Path(__file__).parents[1] / "docs/designing.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_from_an_idea_to_a_pdf(command):
    (edition,) = blocks("toml")
    Path("short.toml").write_text(edition)
    Path("tiny.toml").write_text('players = 4\nplayer = "master:effort=0,adapt=0.01"\nbudget = 200')
    (line,) = "".join(blocks("sh")).splitlines()
    program, *arguments = shlex.split(line.replace("--quick", "--study tiny.toml --jobs 1"))
    done = command(*arguments)
    assert (program, done.status) == ("tajsim", 0), done.err
    assert "The players were adapted to each edition" in " ".join(done.out.split())
    for record in tajsim.replay("short-run-1", "1-2", arm="short and kind"):
        assert len(record["setup"]["province_order"]) == 9
        check_record(record)

    pages = [" ".join(page.extract_text().split()) for page in PdfReader("short.pdf").pages]
    for words in ("short and kind", "9 visits", "hand limit of 8", "Losing a long fight"):
        assert words in pages[0]
    assert "House rules applied" in " ".join(pages)
    applied = pd.DataFrame(command("analyse", "short-run-1", "--json").json["house_rules"])
    assert applied.query("applied > 0")["strategies"].str.contains("master").any()
