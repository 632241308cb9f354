"""A leaderboard with error bars. Dots, not bars, so that the axis need not start at zero."""

from collections.abc import Sequence

from kg.ask.leaderboard import Standing, groups_of
from kg.ask.listing import Listing
from kg.export.numbers import best_of, heading, on_scale, printed, scale_of, unit_text
from kg.export.plots.page import BLUE, GREY, MUTED, PALE_BLUE, Page, some
from kg.export.plots.panels import (
    GROUPS_APART,
    MODEL_MARK,
    MOST_PANELS,
    beside,
    close,
    group_heading,
    names_of,
    on_one_metric,
    rows_panel,
)


def _labels(page: Page, rows: Sequence[Standing]) -> list[str]:
    return [
        page.label(name) + " (reference)" * row.is_reference + MODEL_MARK * row.written_by_model
        for name, row in zip(names_of(rows), rows, strict=True)
    ]


def _first(group: Sequence[Standing], limit: int) -> list[Standing]:
    rivals = [row for row in group if not row.is_reference]
    return [*rivals[:limit], *[row for row in group if row.is_reference][:limit]]


def _panel(page: Page, group: Sequence[Standing], shown: Sequence[Standing], left: float) -> None:
    scale, best = scale_of(group), best_of(group)
    axes = rows_panel(page, _labels(page, shown), left, 0.6)
    for place, row in enumerate(shown):
        value = on_scale(row.value, row, scale)
        colour = GREY if row.is_reference else BLUE if row.id in best else PALE_BLUE
        if row.margin:
            axes.errorbar(
                value, place, xerr=abs(on_scale(row.margin, row, scale)), color=MUTED, linewidth=0.9, capsize=2
            )
        axes.plot(value, place, "D" if row.is_reference else "o", color=colour, markersize=6, zorder=3)
        beside(axes, place, printed(row, scale), bold=row.id in best)
    axes.set_xlabel(page.label(heading(scale), 70) + ("" if scale.direction else ", direction not known: not ranked"))


def _alone(page: Page, rows: Sequence[Standing]) -> None:
    """As text: on one axis they would read as a ranking."""
    page.write("Not known to be comparable with any other result", 8)
    for row in sorted(rows, key=lambda row: row.method.casefold()):
        value = f"{printed(row, row)} {unit_text(row.unit).strip('()')}".strip().replace(" %", "%")
        name = row.method + " (reference)" * row.is_reference + MODEL_MARK * row.written_by_model
        own = [row.split, *(f"{key} = {each}" for key, each in row.protocol.items())]
        origin = row.paper or row.source if len({(each.paper, each.source) for each in rows}) > 1 else None
        about = page.label("; ".join(filter(None, (*own, origin))), 80)
        page.write(f"{name}: {value}" + f" ({about})" * bool(about), 7.5, MUTED)
    page.skip(0.12)


def _error_bars(shown: Sequence[Standing]) -> str:
    bases = [row.margin_basis for row in shown if row.margin_basis]
    if not bases:
        return "No error bars: no standard error or sample size is known."
    return f"Error bars: 95 percent intervals, by {some(bases)}." + " No bar: not known." * (len(bases) < len(shown))


def draw(page: Page, listing: Listing[Standing], limit: int) -> None:
    rows, notes = on_one_metric(listing)
    groups = [group for group in groups_of(rows) if len(group) > 1]
    alone = [group[0] for group in groups_of(rows) if len(group) == 1]
    if not groups and len(alone) == 1:
        groups, alone = [alone], []
    panels = [(group, _first(group, limit)) for group in groups[:MOST_PANELS]]
    drawn = [row for _, shown in panels for row in shown]
    left = 0.1 + max((page.width_of(name) for _, shown in panels for name in _labels(page, shown)), default=0)
    page.title(f"{rows[0].benchmark}: {rows[0].metric}")
    for group, shown in panels:
        group_heading(page, group, is_numbered=len(panels) > 1)
        _panel(page, group, shown, left)
    if alone:
        _alone(page, alone[:limit])
    every = [*drawn, *alone[:limit]]
    said = [
        _error_bars(drawn) * bool(drawn),
        GROUPS_APART * (len(panels) > 1),
        f"Showing {len(every)} of {len(rows)} results." * (len(every) < len(rows)),
    ]
    close(page, every, [*said, *notes], listing.notes)
