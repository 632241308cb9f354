"""Before and after a change. Each effect has a panel of its own, since their scales differ."""

from collections.abc import Sequence
from decimal import Decimal
from statistics import median

from kg.ask.effects import EVIDENCE, Case, Effect
from kg.ask.formatting import brief
from kg.ask.listing import Listing
from kg.errors import ExportError
from kg.export.numbers import unit_text
from kg.export.plots import panels
from kg.export.plots.canvas import BLUE, GREY, MUTED, ORANGE, Canvas

_COLOURS = {"helped": BLUE, "hurt": ORANGE}
_MOST_CURVES = 8
_MOST_DOTS = 30


def _measured(effect: Effect) -> list[Case]:
    return [case for case in effect.cases if case.change is not None]


def _label(canvas: Canvas, case: Case) -> str:
    return canvas.label(case.subject or "not named") + panels.MODEL_MARK * case.written_by_model


def _texts(cases: Sequence[Case]) -> list[str]:
    """With as many decimals throughout as the most exact number has."""
    numbers = [
        [Decimal(brief(Decimal(repr(each)))) for each in (case.before, case.after, case.change)] for case in cases
    ]
    places = max(0, *(-int(each.normalize().as_tuple().exponent) for row in numbers for each in row))
    return [
        f"{before:.{places}f} → {after:.{places}f}  ({change:+.{places}f}{f', {case.verdict}' * bool(case.verdict)})"
        for (before, after, change), case in zip(numbers, cases, strict=True)
    ]


def _curves(canvas: Canvas, effect: Effect, cases: Sequence[Case]) -> None:
    labels = [_label(canvas, case) for case in cases]
    axes = canvas.axes(1.8, left=0.7, right=0.5 + max(map(canvas.width_of, labels)))
    for case, label in zip(cases, labels, strict=True):
        at, values = [each.at for each in case.curve], [each.value for each in case.curve]
        (line,) = axes.plot(
            at, values, "o-" if len(at) <= _MOST_DOTS else "-", linewidth=1.2, markersize=3, label=label
        )
        low, high = ([each.value + sign * (each.sd or 0) for each in case.curve] for sign in (-1, 1))
        # A single run has no deviation, which is not one of 0.
        known = [each.sd is not None for each in case.curve]
        axes.fill_between(at, low, high, where=known, color=line.get_color(), alpha=0.15, linewidth=0)
    steps = [each.at for each in cases[0].curve]
    # Learning rates and sizes grow by factors, and steps by sums.
    if steps[0] > 0 and steps[-1] >= 10 * steps[0] and median(steps) < (steps[0] + steps[-1]) / 3:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.tick_params(which="minor", labelbottom=False)
    axes.set_xlabel(canvas.label(effect.setting or ""))
    axes.set_ylabel(canvas.label(f"{effect.metric or 'score'} {unit_text(effect.unit)}", 30))
    axes.legend(axes.get_lines(), labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _panel(canvas: Canvas, effect: Effect, cases: Sequence[Case], left: float, right: float) -> None:
    against = f", against {effect.baseline}" * bool(effect.baseline)
    evidence = EVIDENCE[effect.evidence]
    canvas.write(f"{effect.intervention}{against}", bold=True)
    canvas.write(", ".join(filter(None, (effect.benchmark, evidence))), 8, MUTED)
    if effect.setting:
        _curves(canvas, effect, cases)
        return
    axes = panels.rows_panel(canvas, [_label(canvas, case) for case in cases], left, right)
    for place, (case, text) in enumerate(zip(cases, _texts(cases), strict=True)):
        colour = _COLOURS.get(case.verdict or "", MUTED)
        before, after = case.before or 0.0, case.after or 0.0
        axes.plot([before, after], [place, place], color=colour, linewidth=1.6)
        axes.plot(before, place, "o", color=GREY, markerfacecolor="white", markeredgewidth=1.2)
        axes.plot(after, place, ">" if after > before else "<" if after < before else "o", color=colour, markersize=7)
        panels.beside(axes, place, canvas.label(text, 60), colour=colour)
    axes.set_xlabel(canvas.label(f"{effect.metric or 'score'} {unit_text(effect.unit)}", 70))


def draw(canvas: Canvas, listing: Listing[Effect], text: str, limit: int) -> None:
    measured = [effect for effect in listing if _measured(effect)]
    if not measured:
        raise ExportError(f"Nothing to plot. No effect that mentions '{text}' has a number both before and after.")
    drawn = [
        (effect, _measured(effect)[: min(limit, _MOST_CURVES) if effect.setting else limit])
        for effect in measured[: panels.MOST_PANELS]
    ]
    shown = [case for _, cases in drawn for case in cases]
    left = 0.1 + max(canvas.width_of(_label(canvas, case)) for case in shown)
    right = 0.1 + max(canvas.width_of(canvas.label(each, 60)) for _, cases in drawn for each in _texts(cases))
    canvas.title(f"Before and after: {text}")
    for effect, cases in drawn:
        _panel(canvas, effect, cases, left, right)
    every = [case for effect in listing for case in effect.cases]
    wordy = sum(case.change is None for case in every)
    notes = [
        "Circle: before. Arrowhead: after." * any(not case.curve for case in shown),
        "Band: one standard deviation over runs." * any(each.sd for case in shown for each in case.curve),
        f"Showing {len(shown)} of {len(every)} cases" + f"; {wordy} without both numbers" * bool(wordy) + "."
        if len(shown) < len(every)
        else "",
        panels.MODEL_LEGEND * any(case.written_by_model for case in shown),
    ]
    canvas.footer((case.source for case in shown), notes)
