"""How training went, lesson by lesson."""

from matplotlib.figure import Figure

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.marks import even_share, interval_line, titled
from tajsim.reports.figures.style import strategy_colours, styled
from tajsim.reports.views.train import headline


def charts(run: Run) -> list[Chart]:
    caption = (
        "The pupil among its starting point as each lesson began, with 95% intervals. Both play by "
        "their networks alone, without playouts. Large steps unsettle it at first."
    )
    return [Chart("lessons", lambda: _lessons(run), run.lessons, caption)]


@styled()
def _lessons(run: Run) -> Figure:
    table, figure = run.lessons, titled(headline(run))
    axes, colour = figure.subplots(), strategy_colours([run.strategy])[run.strategy]
    interval_line(axes, table["lesson"] - 1, table, "win_rate", colour)
    even_share(axes, run.players, "y")
    axes.set(xlabel="Lessons taken", ylabel="Win rate (dashed: even)")
    return figure
