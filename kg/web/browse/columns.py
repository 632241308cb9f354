"""What sources say of a table's columns and rows: their order, their headings and their definitions."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from pyoxigraph import Literal, NamedNode

from kg.ask.engine import Engine
from kg.ask.leaderboard import Standing
from kg.ask.listing import Row
from kg.ask.trace import Originals
from kg.rdf.terms import ONTOLOGY
from kg.web.browse.blocks import Block

_LINE = re.compile(r"(?:(.+) )?line (\d+)")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LINES_TRIED = 20


@dataclass(frozen=True, slots=True)
class Column(Row):
    metric: str
    unit: str | None
    direction: str | None
    heading: str | None
    """What its source prints above it and its neighbours."""
    definition: str | None
    reason: str
    """Why its numbers are ranked together, or why not."""


def usual(column: Sequence[Standing]) -> Standing:
    """A result in the unit that most of the column has."""
    unit = Counter(row.unit for row in column).most_common(1)[0][0]
    return next(row for row in column if row.unit == unit)


class Layouts:
    def __init__(self, engine: Engine, benchmarks: Iterable[str], originals: Originals) -> None:
        self._engine, self._originals = engine, originals
        declared = sorted(engine.select("declarations", benchmark=benchmarks), key=str)
        self._said = {
            (part, row["source"], row["metric"]): row[part]
            for row in declared
            for part in ("group", "definition")
            if row[part]
        }
        self._text = cache(self._read)

    def _read(self, source: str, part: str | None) -> list[str]:
        _, text = self._originals(source, part) or (None, None)
        return (text or "").split("\n")

    def _places(self, line: dict[int, Standing]) -> dict[int, int]:
        """The graph keeps no column numbers, but a line of the source whose numbers all differ shows their order."""
        first = next(iter(line.values()))
        at = _LINE.fullmatch(first.locator)
        if not at or any(row.locator != first.locator for row in line.values()):
            return {}
        printed = _NUMBER.findall("".join(self._text(first.source_id, at[1])[int(at[2]) - 1 : int(at[2])]))
        own = {number: "".join(_NUMBER.findall(row.written.value)[:1]) for number, row in line.items()}
        places, times = {text: place for place, text in enumerate(printed)}, Counter(printed)
        return {number: places[text] for number, text in own.items()} if {times[t] for t in own.values()} == {1} else {}

    def _of(self, part: str, column: Sequence[Standing]) -> str | None:
        return next(filter(None, (self._said.get((part, row.source_id, row.metric_id)) for row in column)), None)

    def columns(self, block: Block) -> dict[int, Column]:
        """By their numbers in the block: in the source's order where that shows, and together under each heading."""
        fullest = sorted(block.lines, key=len, reverse=True)[:_LINES_TRIED]
        tried = (self._places(line) for line in fullest if block.is_comparable and len(line) > 1)
        places = next(filter(None, tried), {})
        under: dict[object, dict[int, Column]] = {}
        for number in sorted(range(len(block.columns)), key=lambda each: (each not in places, places.get(each, 0))):
            own = block.columns[number]
            first, heading = usual(own), self._of("group", own)
            column = Column(
                first.metric, first.unit, first.direction, heading, self._of("definition", own), first.group_reason
            )
            under.setdefault(heading or number, {})[number] = column
        return {number: column for own in under.values() for number, column in own.items()}

    def method_heading(self, row: Standing) -> str | None:
        """Only the result's own source counts: another may group its methods by something else."""
        said = self._engine.graph.quads_for_pattern(
            NamedNode(row.method_id), NamedNode(ONTOLOGY + "group"), None, NamedNode(row.source_id)
        )
        headings = {quad.object.value for quad in said if isinstance(quad.object, Literal)}
        return headings.pop() if len(headings) == 1 else None
