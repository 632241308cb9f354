"""The one interpreter that gives any table its meaning, whichever format it was read from."""

import hashlib
from dataclasses import dataclass, field

from kg.errors import DocumentError
from kg.extract.notices import quoted, refusal
from kg.extract.tables.blocks import BlockReader
from kg.extract.tables.clashes import keep_tables_apart
from kg.extract.tables.columns import Column, read_columns
from kg.extract.tables.footnotes import Footnotes
from kg.extract.tables.judgement import why_no_results
from kg.extract.tables.layout import lay_out
from kg.extract.tables.methods import clean_name
from kg.extract.tables.misfits import admit_misfits
from kg.extract.tables.near_misses import lacking_column
from kg.extract.tables.records import TableContext
from kg.extract.tables.roles import Role, share
from kg.extract.tables.subjects import IN_TABLE, NOWHERE
from kg.extract.tables.surroundings import FILE_NAME, read_surroundings
from kg.extract.tables.values import has_decimals
from kg.extract.tables.words import words_in
from kg.read.document import Document
from kg.read.table import Reading, Table
from kg.records import Extraction, Notice, PaperProfile, ResultRecord, TableAccount

__all__ = ["interpret"]

_LONGEST_TITLE = 120
# Digits at the end of a name would be read as a version.
_AS_LETTERS = str.maketrans("0123456789", "ghjkmnpqxz")


@dataclass(slots=True)
class _Outcome:
    explanation: list[str]
    results: list[ResultRecord] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    context: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)


def interpret(reading: Reading, document: Document) -> Extraction:
    """The results in a document's tables, with an account of every table."""
    outcomes, accounts = [], []
    seen: dict[str, int] = {}
    for number, table in enumerate(reading.tables, 1):
        seen[table.locator] = seen.get(table.locator, 0) + 1
        locator = table.locator if seen[table.locator] == 1 else f"{table.locator} ({seen[table.locator]})"
        try:
            outcome = _read_table(table, locator, _local_name(reading, table, number), reading, document)
        except DocumentError:
            raise
        except Exception as error:  # A table of a shape that nobody foresaw must not lose the others.
            cause = f"the table could not be interpreted ({type(error).__name__}: {error})"
            outcome = _Outcome([f"Passed over: {cause}."], notices=[refusal(cause, locator)])
        outcomes.append(outcome)
        accounts.append(
            TableAccount(locator, table.caption, len(outcome.results), tuple(dict.fromkeys(outcome.explanation)))
        )
    results = keep_tables_apart([outcome.results for outcome in outcomes], reading.tables)
    notices = [*reading.notices, *(notice for outcome in outcomes for notice in outcome.notices)]
    for what in ("benchmark", "metric"):
        places = [
            account.locator for account, outcome in zip(accounts, outcomes, strict=True) if what in outcome.lacking
        ]
        notices += [_lacking(what, places)] if places else []
    return Extraction(
        title=reading.title or (reading.paper.title if reading.paper else None),
        results=tuple(results),
        profiles=(PaperProfile(reading.paper),) if reading.paper else (),
        notices=tuple(notices),
        tables=tuple(accounts),
        context=tuple(dict.fromkeys(name for outcome in outcomes for name in outcome.context)),
    )


def _local_name(reading: Reading, table: Table, number: int) -> str:
    """A paper's title is its own. Other titles recur, so a digest of the table's first rows is added."""
    if reading.paper and reading.paper.title:
        return f"{reading.paper.title[:_LONGEST_TITLE]}, table {number}"
    # Only up to the first scores, so that the name outlasts an added row or a change further down.
    end = next((at for at, row in enumerate(table.rows) if any(has_decimals(cell.text) for cell in row.cells)), 2)
    opening = " ".join(word for row in table.rows[: end + 1] for cell in row.cells for word in words_in(cell.text))
    digest = hashlib.sha256(opening.encode(errors="replace")).hexdigest()[:6].translate(_AS_LETTERS)
    title = (reading.title or "").partition(":")[0][:_LONGEST_TITLE].strip() or "Untitled"
    return f"{title}, table {number} ({digest})"


def _read_table(table: Table, locator: str, local_name: str, reading: Reading, document: Document) -> _Outcome:
    layout = lay_out(table)
    blocks = [
        (block, read_columns(block)) for block in layout.blocks if block.header and (block.lines or block.misfits)
    ]
    if not blocks:
        return _Outcome(["Passed over: it has no header with rows of numbers below it."])
    is_collection = any(_is_collection(columns, reading) for _, columns in blocks)
    around = read_surroundings(table, layout.titles, reading, document, local_name, is_collection)
    footnotes = Footnotes([*layout.notes, *table.below, table.caption or "", *reversed(table.above)])
    context = TableContext(locator, reading, document.hints, around, footnotes, is_collection)
    for block, columns in blocks:
        if reading.format == "csv" and (cause := lacking_column(columns)):
            if len(reading.tables) == 1 == len(blocks):
                raise DocumentError(cause, block.header[0].locator)
            context.notices.append(refusal(cause, block.header[0].locator))
            context.explanation.append(f"Passed over: {cause}.")
            continue
        refused = admit_misfits(block, columns)
        columns = read_columns(block) if len(refused) < len(block.misfits) else columns
        reason = why_no_results(
            columns, list({group for line in block.lines for group in line.groups}), around, document.hints
        )
        if reason is None or not block.lines:
            context.notices += refused
        if reason:
            context.explanation.append(f"Passed over: {reason}.")
        else:
            BlockReader(block, columns, context).read()
    return _outcome(context)


def _is_collection(columns: list[Column], reading: Reading) -> bool:
    """Its rows were measured by different parties: each names its paper, or is a dated submission."""
    roles = {column.role for column in columns}
    names = [column.texts for column in columns if column.role in (Role.METHOD, Role.TEXT)]
    if any(share(lambda text: clean_name(text).paper, texts) >= 0.5 for texts in names):
        return True
    return (Role.PAPER in roles and reading.format not in ("latex", "pdf")) or {Role.RANK, Role.DATE} <= roles


def _outcome(context: TableContext) -> _Outcome:
    outcome = _Outcome(context.explanation, context.results, context.notices)
    found = {
        "benchmark": {subject.benchmark_place: subject.benchmark.name for subject in context.subjects},
        "metric": {
            subject.metric_place: subject.metric.measured_as or subject.metric.name for subject in context.subjects
        },
    }
    sentences = []
    for what, places in found.items():
        for place, name in places.items():
            if place == NOWHERE:
                outcome.lacking.append(what)
                sentences.append(f"Nothing names the {what} of {'some' if len(places) > 1 else 'its'} numbers.")
            else:
                sentences.append(
                    f"The table names {what}s."
                    if place == IN_TABLE
                    else f"The {what} {quoted(name)} comes from {place}."
                )
            if place == FILE_NAME:
                outcome.context.append(name)
    if context.is_collection and context.results:
        sentences.append("It collects the results of several parties, so it is not one report.")
    outcome.explanation[1:1] = sentences
    return outcome


def _lacking(what: str, places: list[str]) -> Notice:
    others = (
        f" (and in {len(places) - 1} more tables)"
        if len(places) > 2
        else f" (and at {places[1]})"
        if places[1:]
        else ""
    )
    kept = "under a name of their own table" if what == "benchmark" else "as 'score'"
    return Notice(
        f"nothing names the {what} of some numbers here{others}: they are kept {kept}; --{what} supplies it", places[0]
    )
