"""A leaderboard with error bars. Dots, not bars, so that the axis need not start at zero."""

from collections.abc import Sequence

from kg.ask.formatting import unit_sign
from kg.ask.leaderboard import Standing, groups_of
from kg.ask.listing import Listing
from kg.ask.results import Result, in_unit_of, margin_in_unit_of, names_of, printed_briefly, printed_spread, scale_of
from kg.export.numbers import best_of, heading
from kg.export.plots import panels
from kg.export.plots.canvas import BLUE, GREY, MUTED, PALE_BLUE, Canvas, some


def _labels(canvas: Canvas, rows: Sequence[Standing]) -> list[str]:
    return [
        canvas.label(name) + " (reference)" * row.is_reference + panels.MODEL_MARK * row.written_by_model
        for name, row in zip(names_of(rows), rows, strict=True)
    ]


def _first(group: Sequence[Standing], limit: int) -> list[Standing]:
    rivals = [row for row in group if not row.is_reference]
    return [*rivals[:limit], *[row for row in group if row.is_reference][:limit]]


def _value(row: Standing, scale: Result) -> str:
    return printed_briefly(row, scale) + f" ± {printed_spread(row, scale)}" * (row.sd is not None)


def _panel(canvas: Canvas, group: Sequence[Standing], shown: Sequence[Standing], left: float) -> None:
    scale, best = scale_of(group), best_of(group)
    axes = panels.rows_panel(
        canvas,
        _labels(canvas, shown),
        left,
        max(0.6, *(0.2 + canvas.width_of(_value(row, scale)) for row in shown if row.sd), 0),
    )
    for place, row in enumerate(shown):
        value = float(in_unit_of(row, scale))
        colour = GREY if row.is_reference else BLUE if row.id in best else PALE_BLUE
        if margin := margin_in_unit_of(row, scale):
            axes.errorbar(value, place, xerr=margin, color=MUTED, linewidth=0.9, capsize=2)
        axes.plot(value, place, "D" if row.is_reference else "o", color=colour, markersize=6, zorder=3)
        panels.beside(axes, place, _value(row, scale), bold=row.id in best)
    axes.set_xlabel(canvas.label(heading(scale), 70) + ("" if scale.direction else ", direction not known: not ranked"))


def _alone(canvas: Canvas, rows: Sequence[Standing]) -> None:
    """As text: on one axis they would read as a ranking."""
    canvas.write("Not known to be comparable with any other result", 8)
    for row in sorted(rows, key=lambda row: row.method.casefold()):
        value = _value(row, row) + unit_sign(row.unit)
        name = row.method + " (reference)" * row.is_reference + panels.MODEL_MARK * row.written_by_model
        own = [row.split, *(f"{key} = {each}" for key, each in row.protocol.items())]
        origin = row.paper or row.source if len({(each.paper, each.source) for each in rows}) > 1 else None
        about = canvas.label("; ".join(filter(None, (*own, origin))), 80)
        canvas.write(f"{name}: {value}" + f" ({about})" * bool(about), 7.5, MUTED)
    canvas.skip(0.12)


def _error_bars(shown: Sequence[Standing]) -> str:
    bases = [row.margin_basis for row in shown if row.margin_basis]
    if not bases:
        return "No error bars: no standard error or sample size is known."
    return f"Error bars: 95 percent intervals, by {some(bases)}." + " No bar: not known." * (len(bases) < len(shown))


def draw(canvas: Canvas, listing: Listing[Standing], limit: int) -> None:
    rows, notes = panels.on_one_metric(listing)
    groups = [group for group in groups_of(rows) if len(group) > 1]
    alone = [group[0] for group in groups_of(rows) if len(group) == 1]
    if not groups and len(alone) == 1:
        groups, alone = [alone], []
    drawn_groups = [(group, _first(group, limit)) for group in groups[: panels.MOST_PANELS]]
    drawn = [row for _, shown in drawn_groups for row in shown]
    left = 0.1 + max((canvas.width_of(name) for _, shown in drawn_groups for name in _labels(canvas, shown)), default=0)
    canvas.title(f"{rows[0].benchmark}: {rows[0].metric}")
    for group, shown in drawn_groups:
        panels.group_heading(canvas, group, is_numbered=len(drawn_groups) > 1)
        _panel(canvas, group, shown, left)
    if alone:
        _alone(canvas, alone[:limit])
    every = [*drawn, *alone[:limit]]
    said = [
        _error_bars(drawn) * bool(drawn),
        panels.GROUPS_APART * (len(drawn_groups) > 1),
        f"Showing {len(every)} of {len(rows)} results." * (len(every) < len(rows)),
    ]
    panels.close(canvas, every, [*said, *notes], listing.notes)
