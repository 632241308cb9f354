"""Put a document's doubtful tables to an LLM, and keep those of its choices that the document bears out."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from kg.extract.fields import sequence
from kg.extract.llm import prompts
from kg.extract.llm.mapping import PIECE_CHARACTERS, GroundingText
from kg.extract.llm.server import AnswerError, ChatServer, ServerError
from kg.extract.notices import quoted
from kg.extract.tables.values import has_value
from kg.ingest.documents import ExtractedDocument
from kg.ingest.tables import NumberedTable, numbered_tables, read_corrected
from kg.read import formats
from kg.records import Basis, Paragraph, ResultRecord, Role
from kg.resolve.corrections import TableCorrection

_MOST_TABLES = 30
_ROWS_SHOWN = 12
_LONGEST_CELL = 40


@dataclass
class TableChoices:
    kept: list[TableCorrection] = field(default_factory=list)
    dropped: int = 0
    answered: int = 0
    faults: list[str] = field(default_factory=list)


def _question(table: NumberedTable, paragraphs: list[str]) -> prompts.Prompt:
    own = table.table
    rows = [
        f"row {down}: " + " | ".join(f"column {at}: {text[:_LONGEST_CELL]}" for at, text in enumerate(row, 1) if text)
        for down, row in enumerate(table.cells[:_ROWS_SHOWN], 1)
    ]
    cites = re.compile(
        rf"(?i)\btab(?:le|\.) ?{re.escape(table.number.rstrip('abcdefgh'))}\b|data ?set|benchmark|metric"
    )
    around = [*own.headings, *own.above[-2:], *own.below[:1], *filter(cites.search, paragraphs)]
    doubts = [each.message for each in table.account.doubts]
    parts = {"Caption": [own.caption or ""], "Table": rows, "Doubts": doubts, "Text": around}
    said = (f"{name}:\n" + "\n".join(dict.fromkeys(lines))[: PIECE_CHARACTERS // 3] for name, lines in parts.items())
    return prompts.table("\n\n".join(said)[:PIECE_CHARACTERS])


def _choices(
    answer: Mapping[str, object], table: NumberedTable, results: list[ResultRecord], text: GroundingText
) -> Iterator[TableCorrection | None]:
    """None for one that does not hold. Only what is in doubt may change, and one name never replaces several."""
    doubts = table.account.doubts
    in_doubt = {quoted(each.label) for each in doubts if each.label}  # A long label is known by its start.
    for label in sequence(answer.get("labels"))[:6]:
        match label:
            case {"line": "row" | "column" as line, "number": int(at), "role": str(role)} if role in list(
                Role
            ) and 0 < at <= len(table.lines[line]):
                texts = table.cells[at - 1] if line == "row" else [row[at - 1] for row in table.cells if row[at - 1 :]]
                if any(quoted(text) in in_doubt for text in texts):
                    row, column = (at, None) if line == "row" else (None, at)
                    yield table.with_marks(TableCorrection(table.number, row, column, role))
            case _:
                yield None
    for part in ("benchmark", "metric"):
        if any(each.part == part for each in doubts) and (name := answer.get(part)):
            spelt = text.spelling(name) if isinstance(name, str) and len(name) <= 2 * _LONGEST_CELL else None
            is_one = len({getattr(each, part).name for each in results}) == 1
            is_name = spelt and not has_value(spelt) and spelt not in {each.written.method for each in results}
            yield (
                table.with_marks(TableCorrection(table.number, fields={part: spelt}))
                if spelt and is_name and is_one
                else None
            )


def _holding(
    extracted: ExtractedDocument, table: NumberedTable, chosen: list[TableCorrection]
) -> list[TableCorrection]:
    """Those that bear on results. None holds if the table loses numbers by them."""
    found, lapses = read_corrected(extracted, [(each, Basis.MODEL) for each in chosen])
    if sum(each.table == table.account.locator for each in found.results) < table.account.results:
        return (
            _holding(extracted, table, names) if (names := [each for each in chosen if not each.role]) != chosen else []
        )
    return [each for each, lapse in zip(chosen, lapses, strict=True) if not lapse]


def ask_about_tables(server: ChatServer, extracted: ExtractedDocument, tell: Callable[[str], None]) -> TableChoices:
    tables, choices = numbered_tables(extracted), TableChoices()
    doubtful = [each for each in tables if each.account.doubts]
    if len(doubtful) > _MOST_TABLES:
        choices.faults.append(f"{len(doubtful)} tables are in doubt, and the limit is {_MOST_TABLES}")
    reading = formats.read(extracted.document()) if doubtful else None
    prose = [reading.title or "", *(reading.typeset or reading.text).split("\n")] if reading else []
    around = (text for each in tables for text in (each.table.caption, *each.table.headings))
    cells = (text for each in tables for row in each.cells[: _ROWS_SHOWN * 10] for text in row)
    text = GroundingText([Paragraph(each, "") for each in (*prose, *around, *cells) if each])
    for table in doubtful[:_MOST_TABLES]:
        tell(f"table {table.number}")
        try:
            answer = server.ask(_question(table, prose))
        except AnswerError as error:
            choices.faults.append(f"table {table.number}: {error}")
            if isinstance(error, ServerError):
                break
            continue
        results = [each for each in extracted.extraction.results if each.table == table.account.locator]
        chosen = list(_choices(answer, table, results, text)) if answer.get("holds_results") is True else []
        kept = _holding(extracted, table, sound) if (sound := list(filter(None, chosen))) else []
        choices.kept += kept
        choices.dropped += len(chosen) - len(kept)
        choices.answered += 1
    return choices
