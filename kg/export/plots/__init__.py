"""Plots, as SVG, PDF or PNG. Matplotlib is imported only when one is drawn."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from kg.ask.effects import Effect, effects
from kg.ask.engine import Engine
from kg.ask.leaderboard import leaderboard as standings_on
from kg.ask.lineage import lineage as relatives_of
from kg.ask.listing import Listing
from kg.errors import ExportError, InvalidArgumentError
from kg.export.plots import effect, frontier, leaderboard, lineage
from kg.export.plots.canvas import METADATA, Canvas, render

T = TypeVar("T")

KINDS = ("leaderboard", "size", "date", "effect", "lineage")
ROWS_BY_DEFAULT = 25
MOST_ROWS = 100


def _filled(rows: Listing[T]) -> Listing[T]:
    if not rows:
        raise ExportError(f"Nothing to plot. {' '.join(rows.notes)}")
    return rows


def _effects_by(engine: Engine, text: str, metric: str | None) -> Listing[Effect]:
    found = _filled(effects(engine, text))
    if metric is None:
        return found
    wanted = engine.naming.key("metric", metric)
    kept = [each for each in found if each.metric and engine.naming.key("metric", each.metric) == wanted]
    return _filled(Listing(kept, [f"No effect that mentions '{text}' is measured by {metric}."]))


def _drawing(
    engine: Engine, kind: str, name: str, metric: str | None, group: int | None, limit: int
) -> Callable[[Canvas], None]:
    if group is not None and kind in ("effect", "lineage"):
        raise InvalidArgumentError("Only the plots of a benchmark have groups.")
    if kind == "effect":
        return partial(effect.draw, listing=_effects_by(engine, name, metric), text=name, limit=limit)
    if kind == "lineage":
        if metric is not None:
            raise InvalidArgumentError("A lineage is drawn with its gains by every metric: leave the metric out.")
        return partial(lineage.draw, listing=_filled(relatives_of(engine, name)), name=name, limit=limit)
    rows = _filled(standings_on(engine, [name], [] if metric is None else [metric]))
    if group is not None:
        missing = f"The groups are numbered from 1 to {rows[-1].group}."
        rows = Listing(_filled(Listing((row for row in rows if row.group == group), [missing])), rows.notes)
    if kind == "leaderboard":
        return partial(leaderboard.draw, listing=rows, limit=limit)
    return partial(frontier.draw, listing=rows, axis=frontier.AXES[kind], limit=limit)


def plot(
    engine: Engine,
    kind: str,
    name: str,
    file: str | None,
    file_format: str | None,
    metric: str | None,
    group: int | None,
    limit: int | None,
) -> bytes:
    file_format = (file_format or ("svg" if file is None else Path(file).suffix.removeprefix("."))).lower()
    if kind not in KINDS:
        raise InvalidArgumentError(f"There is no plot '{kind}'. The kinds are: {', '.join(KINDS)}.")
    if file_format not in METADATA:
        raise InvalidArgumentError(f"A plot is written as svg, pdf or png, not as '{file_format}'.")
    if limit is not None and not 1 <= limit <= MOST_ROWS:
        raise InvalidArgumentError(f"A plot's limit is from 1 to {MOST_ROWS}, not {limit}.")
    picture = render(_drawing(engine, kind, name, metric, group, limit or ROWS_BY_DEFAULT), file_format)
    if file is not None:
        try:
            Path(file).write_bytes(picture)
        except OSError as error:
            raise ExportError(f"{file} cannot be written: {error.strerror or error}.") from error
    return picture
