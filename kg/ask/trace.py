"""One result's whole story."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from kg.ask import lookup
from kg.ask.compare import Comparison, comparisons
from kg.ask.engine import Engine
from kg.ask.listing import Listing, Row
from kg.ask.results import Result, caveats, results_by_id, results_of
from kg.errors import UnknownNameError

_LINES_AROUND = 2
_LONGEST_LINE = 400
LINE = re.compile(r"(?:(.+) )?line (\d+)")
_BASES = {
    "stated": "stated by the source",
    "registry": "from the metric registry",
    "inferred": "inferred",
    "model": "written by a model",
    "user": "set by the user",
}

Originals = Callable[[str, str | None], tuple[str, str | None] | None]
"""Gives a source's location, and its text or that of the part at a path."""


@dataclass(frozen=True, slots=True)
class SourceLine(Row):
    number: int
    before: str
    cell: str
    """The result's own text, on its own line. Else empty, with the whole line in `before`."""
    after: str
    is_own: bool


@dataclass(frozen=True, slots=True)
class Trace(Row):
    result: Result
    location: str | None
    lines: tuple[SourceLine, ...]
    """From the store's copy. Empty for a file that has no lines, such as a PDF."""
    how_known: tuple[str, ...]
    elsewhere: tuple[Comparison, ...]
    """The method's other results on this benchmark by this metric, each as `b`."""
    origin: Result | None = None
    """For a copy, the result that first reported its number."""
    copies: tuple[Result, ...] = ()
    """The copies of this result, or the other copies of its origin."""


def _occurrences(line: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"(?<![\d.]){re.escape(text)}(?!\d)", line)) if text else []


def _own_line(number: int, line: str, result: Result) -> SourceLine:
    """Where the value stands twice on the line, neither is marked."""
    found = _occurrences(line, result.written.value)
    if len(found) != 1:
        return SourceLine(number, _shortened(line), "", "", True)
    before, after = line[: found[0].start()], line[found[0].end() :]
    return SourceLine(
        number, "…" * (len(before) > _LONGEST_LINE) + before[-_LONGEST_LINE:], found[0][0], _shortened(after), True
    )


def _shortened(line: str) -> str:
    return line[:_LONGEST_LINE] + "…" * (len(line) > _LONGEST_LINE)


def _lines(result: Result, text: str, number: int | None) -> Iterator[SourceLine]:
    lines = text.removesuffix("\n").split("\n")
    if number is None:
        # A path in JSON or YAML names no line, but a number that stands just once does.
        holding = [
            at
            for at, line in enumerate(lines, start=1)
            if result.written.value in line and _occurrences(line, result.written.value)
        ]
        number = holding[0] if len(holding) == 1 else None
    if number is None or not 0 < number <= len(lines) or lines == [""]:
        return
    for at in range(max(1, number - _LINES_AROUND), min(len(lines), number + _LINES_AROUND) + 1):
        line = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", lines[at - 1])
        yield _own_line(at, line, result) if at == number else SourceLine(at, _shortened(line), "", "", False)


def _how_known(result: Result) -> Iterator[str]:
    basis = "user" if "value" in result.set_by_user else "model" if result.written_by_model else "stated"
    yield f"The value is {_BASES[basis]}; the source prints '{result.written.value}'."
    for part, value, known_by in (
        ("unit", result.unit, result.unit_basis),
        ("direction", result.direction, result.direction_basis),
    ):
        yield (
            f"The {part} ({value}) is {_BASES[known_by]}."
            if value and known_by
            else f"The {part} is {value or 'not known'}."
        )
    for part in ("method", "benchmark", "metric"):
        if (written := getattr(result.written, part)) and written != getattr(result, part):
            yield f"The {part} is written '{written}'."
    if others := [part for part in result.set_by_user if part not in ("value", "unit", "direction")]:
        yield f"Set by the user: {', '.join(others)}."
    if result.named_by_model:
        yield f"Chosen by a model: {', '.join(result.named_by_model)}."
    yield from (f"Doubt: {doubt}" for doubt in result.doubts)
    if result.mark:
        yield f"It is marked {result.mark}" + (
            f": {result.note}" if result.note else ", which the source does not explain."
        )
    elif result.note:
        yield f"The source's remark: {result.note}"
    who = {
        "authors": "The report's authors ran it.",
        "quoted": "It is quoted from another paper.",
        "independent": "An independent party ran it.",
    }
    yield who.get(result.run_by or "", "Who ran it is not recorded.")
    if result.origin_source:
        yield f"It is a copy of a number that {result.origin_source} reports first-hand."
    if result.paper:
        yield f"It belongs to the paper {result.paper}."
    yield (
        f"At 95 percent it is within ±{result.margin:.2g}, by {result.margin_basis}."
        if result.margin is not None
        else "Its noise is not known."
    )
    yield from (f"The user's note: {note}" for note in result.user_notes)


def trace(engine: Engine, result_id: str, originals: Originals) -> Listing[Trace]:
    iri = lookup.result_id(engine, result_id)
    if iri is None:
        raise UnknownNameError("result id", result_id)
    result = results_by_id(engine, [iri])[iri]
    place = LINE.fullmatch(result.locator)
    location, text = originals(result.source_id, place[1] if place else None) or (None, None)
    column = (result.benchmark_id, result.metric_id)
    cells = engine.select("cells", method=[result.method_id])
    ids = {cell["result"] for cell in cells if (cell["benchmark"], cell["metric"]) == column}
    others = results_of(engine, result=ids - {iri})
    origin = results_by_id(engine, [result.origin_id])[result.origin_id] if result.origin_id else None
    alike = results_of(engine, result={row["twin"] for row in engine.select("twins", result=[iri])})
    lines = tuple(_lines(result, text or "", int(place[2]) if place else None))
    row = Trace(
        result,
        location,
        lines,
        tuple(_how_known(result)),
        tuple(comparisons(engine, [(result, other) for other in others])),
        origin,
        tuple(each for each in alike if each.origin_id == (result.origin_id or iri)),
    )
    unseen = ["The document itself is not at hand, so its lines are not shown."] * bool(location and text is None)
    return Listing([row], [*caveats(engine, [result]), *unseen])
