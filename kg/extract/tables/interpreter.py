"""The steps from a document's tables to its results, with an account of every table."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath

from kg.errors import DocumentError
from kg.extract.notices import refusal
from kg.extract.paper.cast import Cast
from kg.extract.paper.own_method import Listed, own_method
from kg.extract.tables.accounts import explained, given_to_all, lacking_names, who_gave
from kg.extract.tables.clashes import keep_tables_apart
from kg.extract.tables.columns import Column, Content, read_columns, text_of
from kg.extract.tables.context import Context
from kg.extract.tables.doubts import LIKELY
from kg.extract.tables.grid import Axis, Grid, grid_of
from kg.extract.tables.hints import TableHints
from kg.extract.tables.kinds import has_named_scores, is_announced_as_results, plainly_no_results, table_evidence
from kg.extract.tables.label_evidence import LabelJudge
from kg.extract.tables.labels import is_benchmark
from kg.extract.tables.layout import Block, lay_out
from kg.extract.tables.measured import FILE_NAME, NOWHERE, DocumentFacts
from kg.extract.tables.measures import ResultTable
from kg.extract.tables.methods import OwnMethod, clean_name, is_cited
from kg.extract.tables.misfits import admit_misfits
from kg.extract.tables.near_misses import lacking_column
from kg.extract.tables.numbers import Series
from kg.extract.tables.page import Page, TableNotes
from kg.extract.tables.prose import without_filler
from kg.extract.tables.records import RecordWriter
from kg.extract.tables.roles import choose_roles
from kg.extract.tables.runners import Statement, statements_in
from kg.extract.tables.scores import read_scores
from kg.extract.tables.surroundings import Surroundings, read_surroundings
from kg.extract.tables.tunings import with_tunings
from kg.extract.tables.values import has_decimals
from kg.extract.tables.words import sample, share, words_in
from kg.extract.weights import Features, Models, fitted
from kg.read.document import Document
from kg.read.table import Reading, Table
from kg.records import (
    Basis,
    Extraction,
    MethodRecord,
    Notice,
    PaperProfile,
    PaperRecord,
    ResultRecord,
    Role,
    TableAccount,
)

_NO_RESULTS = "Passed over: it reads as statistics or settings, not as results (--metric says that it holds some)."
_LONGEST_TITLE = 120
_LEAST_CHANCE_OF_RESULTS = 0.4
# Digits at the end of a name would be read as a version.
_AS_LETTERS = str.maketrans("0123456789", "ghjkmnpqxz")


@dataclass(slots=True)
class Outcome:
    """What has become of one table."""

    table: Table
    number: int
    locator: str
    said: TableHints
    blocks: list[ResultTable] = field(default_factory=list)
    is_collection: bool = False
    results: list[ResultRecord] = field(default_factory=list)
    explanation: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    places: set[tuple[Role, str, str]] = field(default_factory=set)
    """Each benchmark and metric, with where it was found."""

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """A table of a shape that nobody foresaw must not lose the others."""
        try:
            yield
        except DocumentError:
            raise
        except Exception as error:
            cause = f"the table could not be interpreted ({type(error).__name__}: {error})"
            self.blocks, self.results, self.explanation = [], [], [f"Passed over: {cause}."]
            self.notices.append(refusal(cause, self.locator))


class Interpreter:
    def __init__(self, reading: Reading, document: Document, models: Models) -> None:
        self.reading, self._hints = reading, document.hints
        self.judge = LabelJudge(Cast(reading), models)
        self._stem = re.sub(r"[-_\s]+", " ", PurePath(document.name).stem)
        self._page = Page(reading, self.judge.cast.is_paper)
        self._notes: dict[Grid, TableNotes] = {}
        self.outcomes = []
        seen: Counter[str] = Counter()
        for number, table in enumerate(reading.tables, 1):
            seen[table.locator] += 1
            locator = table.locator if seen[table.locator] == 1 else f"{table.locator} ({seen[table.locator]})"
            said = TableHints(table, [hint for hint in self._hints.tables if hint.table == number])
            self.outcomes.append(Outcome(table, number, locator, said))

    def blocks_of(self, outcome: Outcome) -> Iterator[tuple[Block, list[Column], Surroundings]]:
        layout = lay_out(outcome.table)
        around = read_surroundings(self._page.with_footnotes(outcome.table), layout.titles, layout.notes, self.reading)
        for block in layout.blocks:
            if not (block.lines or block.misfits):
                continue
            columns = read_columns(block)
            if self.reading.format == "csv" and block.header and (cause := lacking_column(columns)):
                if len(self.reading.tables) == 1 == len(layout.blocks):
                    raise DocumentError(cause, block.header[0].locator)
                outcome.notices.append(refusal(cause, block.header[0].locator))
                outcome.explanation.append(f"Passed over: {cause}.")
                continue
            refused = admit_misfits(block, columns)
            columns = read_columns(block) if len(refused) < len(block.misfits) else columns
            self._page.mark_tasks(columns)
            outcome.said.mark_labels(columns)
            block.refusals = refused
            yield block, columns, around

    def _weigh(self, series: Series, axis: Axis, evidence: Features) -> dict[str, float]:
        return {"scores": 1} if self._page.is_task(series.path) else self.judge.models["numbers"].chances(evidence)

    def read_blocks(self, outcome: Outcome) -> None:
        judge, hints = self.judge, self._hints
        named = {role for role, name in ((Role.BENCHMARK, hints.benchmark), (Role.METRIC, hints.metric)) if name}
        for block, columns, around in self.blocks_of(outcome):
            grid = grid_of(block, columns, judge, self._weigh)
            if not (grid.columns and grid.lines):
                outcome.explanation.append("Passed over: no column holds scores.")
                outcome.notices += block.refusals if not block.lines else []
                continue
            if not outcome.said.hints and (reason := plainly_no_results(grid)):
                outcome.explanation.append(f"Passed over: {reason}.")
                continue
            notes = self._notes[grid] = self._page.notes_on(grid, around)
            is_said = outcome.said.hints or named or notes.roles
            evidence = table_evidence(grid, judge, around.introduction, around.headings)
            chance = judge.models["table"].chances(evidence)["results"]
            least = _LEAST_CHANCE_OF_RESULTS / (8 if is_said or is_announced_as_results(evidence) else 1)
            if chance < least and not (outcome.said.hints or has_named_scores(grid, evidence)):
                outcome.explanation.append(_NO_RESULTS)
                continue
            choose_roles(grid, judge, around.introduction, notes.roles | outcome.said.roles(grid), named)
            outcome.blocks.append(self.result_table(outcome, grid, around, 1 if is_said else chance))
            notes.name_columns(outcome.blocks[-1])
            outcome.notices += [*block.refusals, *outcome.blocks[-1].scores.notices]
            outcome.is_collection |= _is_collection(grid, self.reading, bool(notes.roles))
        if not outcome.blocks and not outcome.explanation:
            outcome.explanation.append("Passed over: it has no rows of numbers.")

    def result_table(self, outcome: Outcome, grid: Grid, around: Surroundings, chance: float) -> ResultTable:
        # In prose formats, 1,234 is a thousand unless the table shows otherwise.
        scores = read_scores(grid, self.judge, around.passages, None if self.reading.format in ("csv", "text") else ".")
        return ResultTable(outcome.table, outcome.number, around, grid, scores, chance)

    def extraction(self) -> Extraction:
        for outcome in self.outcomes:
            with outcome.guarded():
                self.read_blocks(outcome)
        tables = [table for outcome in self.outcomes for table in outcome.blocks]
        paper, cast = self.reading.paper, self.judge.cast
        own, chance, faults = None, 0.0, []
        try:
            if (tables or paper) and not self._page.benchmark:
                own, chance = own_method(cast, listed_methods(tables), self.judge.models)
            Context(tables, self.judge, own).choose_all()
        except Exception as error:  # Prose of a kind that nobody foresaw must not lose the numbers.
            faults.append(Notice(f"the text could not be searched for names ({type(error).__name__}: {error})"))
        in_file_name = None if cast.title else _benchmark_in(self._stem)
        facts = DocumentFacts(
            paper, cast.is_paper, OwnMethod(own, chance >= LIKELY), self._hints, self.judge, in_file_name
        )
        in_text = statements_in([cast.prose]) if tables else []
        for outcome in self.outcomes:
            with outcome.guarded():
                self._write(outcome, facts, in_text)
        notices = [*self.reading.notices, *faults, *(notice for outcome in self.outcomes for notice in outcome.notices)]
        for role in (Role.BENCHMARK, Role.METRIC):
            notices += lacking_names(
                role,
                [each.locator for each in self.outcomes if any(place[:2] == (role, NOWHERE) for place in each.places)],
            )
        results = with_tunings([outcome.results for outcome in self.outcomes], self.reading.tables)
        return Extraction(
            title=cast.title or None,
            results=tuple(keep_tables_apart(results, self.reading.tables)),
            profiles=(PaperProfile(paper), *_introducing(paper, own)) if paper else (),
            notices=tuple(notices),
            tables=tuple(map(_account, self.outcomes)),
            context=tuple(
                sorted({name for each in self.outcomes for _, place, name in each.places if place == FILE_NAME})
            ),
        )

    def _write(self, outcome: Outcome, facts: DocumentFacts, in_text: list[Statement]) -> None:
        written = []
        for table in outcome.blocks:
            stand_in = _stand_in(self.reading, outcome.table, outcome.number)
            self._notes[table.grid].name_the_rest(table)
            writer = RecordWriter(table, facts, outcome.locator, stand_in, outcome.is_collection, outcome.said, in_text)
            outcome.results += writer.results(self._notes[table.grid])
            sources = [pair for each in writer.measured.values() for pair in each.sources.items()]
            places = list(dict.fromkeys((role, choice.place, choice.name) for role, choice in sources))
            outcome.places.update(places)
            written.append((table, places))
        given = given_to_all(outcome.results)
        for table, places in written:
            outcome.explanation += explained(table, places, facts.own.name, outcome.is_collection, given)
        outcome.explanation += who_gave(outcome.results)


def interpret(reading: Reading, document: Document) -> Extraction:
    return Interpreter(reading, document, fitted()).extraction()


def listed_methods(tables: list[ResultTable]) -> list[Listed]:
    found = []
    for table in tables[:50]:
        grid = table.grid
        for level in grid.levels:
            for at, cell in enumerate(level.cells if level.role is Role.METHOD and len(level.cells) < 200 else ()):
                if cell and (text := text_of(cell)):
                    scores = grid.cells[at] if level.axis is Axis.ROW else [row[at] for row in grid.cells[:50]]
                    clean, is_last = clean_name(text), text == level.labels[-1]
                    found.append(
                        Listed(
                            clean.name,
                            table.number,
                            clean.is_own,
                            is_cited(cell),
                            is_last,
                            any(each.is_bold for each in scores),
                        )
                    )
    return found


def _introducing(paper: PaperRecord, own: str | None) -> list[PaperProfile]:
    return [PaperProfile(paper, introduces=(MethodRecord(own),), basis=Basis.INFERRED)] if own else []


def _benchmark_in(stem: str) -> str | None:
    name = without_filler(stem)
    named = [name] if is_benchmark(name) else [word for word in name.split() if is_benchmark(word)]
    return named[0] if len(named) == 1 else None


def _account(outcome: Outcome) -> TableAccount:
    doubts = dict.fromkeys(doubt for each in outcome.results for doubt in each.doubts)
    explanation = tuple(dict.fromkeys(outcome.explanation))
    return TableAccount(
        outcome.locator, outcome.table.caption, len(outcome.results), explanation, outcome.number, tuple(doubts)
    )


def _stand_in(reading: Reading, table: Table, number: int) -> str:
    """A paper's title is its own. Other titles recur, so a digest of the table's first rows is added."""
    if reading.paper and reading.paper.title:
        return f"{reading.paper.title[:_LONGEST_TITLE]}, table {number}"
    # Only up to the first scores, so that the name outlasts an added row or a change further down.
    end = next((at for at, row in enumerate(table.rows) if any(has_decimals(cell.text) for cell in row.cells)), 2)
    opening = " ".join(word for row in table.rows[: end + 1] for cell in row.cells for word in words_in(cell.text))
    digest = hashlib.sha256(opening.encode(errors="replace")).hexdigest()[:6].translate(_AS_LETTERS)
    title = (reading.title or "").partition(":")[0][:_LONGEST_TITLE].strip() or "Untitled"
    return f"{title}, table {number} ({digest})"


def _is_collection(grid: Grid, reading: Reading, is_own_board: bool) -> bool:
    """Each row names its paper, or is a dated submission that no benchmark's own board has scored."""
    contents = {column.content for column in grid.all_columns}
    names = [sample(level.labels, 400) for level in grid.levels if level.role is Role.METHOD]
    if any(share(lambda text: clean_name(text).paper, labels) >= 0.5 for labels in names):
        return True
    return (Content.PAPER in contents and reading.format not in ("latex", "pdf")) or (
        {Content.RANK, Content.DATE} <= contents and not is_own_board
    )
