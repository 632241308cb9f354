"""What the plots of a benchmark's results share. Each comparable group has a panel of its own."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from kg.ask.leaderboard import Standing
from kg.ask.results import Result, without_model_note
from kg.export.plots.canvas import FAINT, INK, MUTED, Canvas, some

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_PANELS = 6
MODEL_MARK = "†"
MODEL_LEGEND = f"{MODEL_MARK} Model-written: from a language model's summary. Check it in the paper."
GROUPS_APART = "Groups are not known to be comparable with each other."
_ROW_HEIGHT = 0.21
_NOTES_SHOWN = 2


def on_one_metric(rows: Sequence[Standing]) -> tuple[list[Standing], list[str]]:
    """The leaderboard's first metric, and a note that names the others."""
    others = [row.metric for row in rows if row.metric_id != rows[0].metric_id]
    notes = [f"Other metrics, not shown: {some(others)}."] if others else []
    return [row for row in rows if row.metric_id == rows[0].metric_id], notes


def group_heading(canvas: Canvas, group: Sequence[Standing], *, is_numbered: bool) -> None:
    """With the number that `kg leaderboard` gives it."""
    label, number = group[0].group_label, group[0].group * is_numbered
    canvas.write(f"Group {number}: {label}" if number else label[0].upper() + label[1:], 8, INK if number else MUTED)


def rows_panel(canvas: Canvas, names: Sequence[str], left: float, right: float) -> "Axes":
    """A row for each name, the first at the top."""
    axes = canvas.axes(_ROW_HEIGHT * (len(names) + 0.4), left=left, right=right, below=0.55)
    axes.set_ylim(len(names) - 0.3, -0.7)
    axes.set_yticks(range(len(names)), names)
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y", color=FAINT, linestyle=":")
    axes.grid(axis="x")
    axes.locator_params(axis="x", nbins=6)
    axes.margins(x=0.06)
    return axes


def beside(axes: "Axes", row: int, text: str, *, colour: str = INK, bold: bool = False) -> None:
    """In the margin to the right of a row."""
    weight = "bold" if bold else "normal"
    axes.text(1.02, row, text, transform=axes.get_yaxis_transform(), va="center_baseline", color=colour, weight=weight)


def close(canvas: Canvas, shown: Sequence[Result], notes: Iterable[str], caveats: Sequence[str]) -> None:
    own = without_model_note(caveats)
    more = "`kg leaderboard` gives more notes." * (len(own) > _NOTES_SHOWN)
    marked = MODEL_LEGEND * any(row.written_by_model for row in shown)
    canvas.footer((row.source for row in shown), [*notes, marked, *own[:_NOTES_SHOWN], more])
