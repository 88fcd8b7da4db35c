"""What the command line does with a result: print it, and write what was asked for."""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

from tajsim.simcore.errors import InputError
from tajsim.simcore.outputs import check_writable
from tajsim.simcore.progress import watcher

if TYPE_CHECKING:
    from tajsim.analyses.run import Run


def present(
    make: "Callable[[], Run]",
    *,
    as_json: bool,
    tables: str | None = None,
    format: str = "",
    command: str = "",
    in_full: bool = False,
) -> None:
    from tajsim.reports.export import check_export, export

    check_export(tables, format, command)
    # What a plug-in prints must not spoil the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        run = make()
    try:
        if as_json:
            print(run.to_json())
        else:
            _tell(run, in_full)
    finally:
        # A closed pipe must not cost the files.
        if tables is not None:
            export(run, tables, format)
            watcher().note(f"Tables and figures are in {tables}.")


def _tell(run: "Run", in_full: bool) -> None:
    from tajsim.reports.blocks import describe
    from tajsim.reports.house_rules import house_rule_blocks
    from tajsim.reports.terminal import show
    from tajsim.reports.views.whatif import in_brief

    blocks = in_brief(run) if run.command == "whatif" and not in_full else describe(run)
    show([*blocks, *house_rule_blocks(run)])


def resume_and_deliver(folder: str, **options: Any) -> "Run":
    from tajsim.analyses.stored import resume

    run = resume(folder, **options)
    if run.command == "report" or run.facts.get("pdf"):
        from tajsim.reports.pdf import finish_report

        finish_report(run)
    return run


def present_edition(
    source: str | None, settings: tuple[str, ...], *, draw: str | None, as_json: bool
) -> None:
    from tajsim.simcore.edition import edition_toml, load_edition

    edition = load_edition(source, settings)
    if draw is None:
        print(json.dumps(edition.as_table()) if as_json else edition_toml(edition).rstrip())
        return
    from tajsim.reports.figures.components import draw_edition
    from tajsim.reports.figures.style import save_figure

    if as_json:
        raise InputError("--draw writes a picture, so it cannot go with --json")
    check_writable(draw)
    save_figure(draw_edition(edition), draw)
    watcher().note(f"Wrote {draw}.")
