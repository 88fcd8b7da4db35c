import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import tajsim
from tajsim.reports.blocks import Grid, charts, describe
from tajsim.strategies.loading import resolve

LONG = "_é$x$ #<b> a very long name for a strategy:strike={}"


def named(count):
    kinds = resolve(["greedy", "random"])
    return [kinds[n % 2].model_copy(update={"name": LONG.format(n)}) for n in range(count)]


def played(case, folder):
    options = {"seed": 1, "jobs": 1}
    if case == "tune":
        script = folder / "me.toml"
        rule = '[[rules]]\nwhen = "visit < rest"\ndo = "pass"'
        script.write_text(f'format = 1\nextends = "greedy"\n[parameters]\nrest = 9\n{rule}')
        return tajsim.tune(script, games=3000, against="greedy", **options)
    if case == "compare":
        return tajsim.compare(*named(2), games=200, against="random", **options)
    return tajsim.tournament(*named(case), games=200, **options)


@pytest.mark.parametrize(("case", "count"), [(1, 1), (12, 5), ("compare", 2), ("tune", 3)])
def test_every_figure_fits_its_page_and_every_table_is_square(case, count, tmp_path):
    run = played(case, tmp_path)
    for grid in (block for block in describe(run) if isinstance(block, Grid)):
        assert {len(row) for row in grid.rows} == {len(grid.headers)}, grid.title
    found = charts(run)
    assert len(found) == count
    for chart in found:
        figure = chart.draw()
        FigureCanvasAgg(figure).draw()
        inked, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
        assert min(inked.x0, inked.y0, width - inked.x1, height - inked.y1) > -0.02, chart.name
        assert height <= 8
        assert len(chart.data)
