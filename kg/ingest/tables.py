"""A document's tables by the numbers that it prints, and the document read again with what was said of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from kg.errors import AmbiguousNameError, InvalidArgumentError
from kg.extract.llm.generated_map import GeneratedMap
from kg.ingest.documents import ExtractedDocument
from kg.read.table import Table
from kg.records import Basis, Extraction, Role, TableAccount, TableHint
from kg.resolve.anchors import is_remark, words_of
from kg.resolve.corrections import Decision, Outcome, TableCorrection

_NUMBERED = re.compile(r"\W*(?:Table|TABLE|Tab\.) ?((?:[A-Z]\.?)?\d+(?:\.\d+)*|[IVX]+\b)\W*")
_NUMBER = re.compile(r"[^\w]*\d[\d\W]*")
_ROMAN = {
    "X" * (at // 10) + ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][at % 10]: str(at)
    for at in range(1, 40)
}
_LONGEST_MARK = 80


@dataclass(frozen=True)
class NumberedTable:
    number: str
    """What the document prints: "3", or "3a" and "3b" where tables share it, and "u1" for the first without."""
    table: Table
    account: TableAccount

    @cached_property
    def cells(self) -> list[list[str]]:
        return [[" ".join(cell.text.split()) for cell in row.cells] for row in self.table.rows]

    @cached_property
    def lines(self) -> dict[str, list[str]]:
        """The words of each row less its remarks, and those at the head of each column."""
        below = takewhile(lambda row: len({*row}) > 1 and not any(map(_NUMBER.fullmatch, row)), self.cells[1:4])
        head = [*self.cells[:1], *below]
        columns = [[row[at] for row in head if row[at:]] for at in range(max(map(len, self.cells), default=0))]
        remarks = {at for at, heads in enumerate(columns) if any(map(is_remark, heads))}
        rows = [
            [text for at, text in enumerate(row) if at not in remarks and not _NUMBER.fullmatch(text)]
            for row in self.cells
        ]
        return {"row": [_mark(*each) for each in rows], "column": [_mark(*each) for each in columns]}

    @cached_property
    def marks(self) -> dict[str, str]:
        title = self.table.caption or " ".join(self.table.headings[-1:])
        return {"caption": _mark(_NUMBERED.sub("", title, count=1)), "header": _mark(*self.lines["row"][:1])}

    def with_marks(self, correction: TableCorrection) -> TableCorrection:
        marks = dict(self.marks)
        for name, lines in self.lines.items():
            if (at := getattr(correction, name)) is not None:
                if not 0 < at <= len(lines):
                    raise InvalidArgumentError(f"Table {self.number} has no {name} {at}: it has 1 to {len(lines)}.")
                marks[name] = lines[at - 1]
        return replace(correction, table=self.number, found_by=marks)


def _mark(*texts: str) -> str:
    return " ".join(" ".join(dict.fromkeys(texts)).split())[:_LONGEST_MARK].strip()


def numbered_tables(extracted: ExtractedDocument) -> list[NumberedTable]:
    """Those of a document that is read table by table. The file is read once more for them."""
    from kg.read import formats

    reading = formats.read(extracted.document()) if extracted.extraction.tables else None
    seen: Counter[str] = Counter()
    accounts = {each.locator: each for each in extracted.extraction.tables}
    found = []
    for table in reading.tables if reading else ():
        seen[table.locator] += 1
        if account := accounts.get(table.locator + f" ({seen[table.locator]})" * (seen[table.locator] > 1)):
            said = _NUMBERED.match(table.caption or "")
            found.append((_ROMAN.get(said[1], said[1]) if said else table.number, table, account))
    counts, seen = Counter(printed for printed, _, _ in found), Counter()
    tables = []
    for printed, table, account in found:
        seen[printed or ""] += 1
        at = seen[printed or ""]
        part = "" if counts[printed] == 1 else chr(ord("a") + at - 1) if at <= 26 else f"-{at}"
        tables.append(NumberedTable(printed + part if printed else "u" * (len(counts) > 1) + str(at), table, account))
    return tables


def table_numbered(tables: Sequence[NumberedTable], number: str, name: str) -> NumberedTable:
    if not tables:
        raise InvalidArgumentError(
            f"{name} is not read table by table. Correct its results one by one, or merge names."
        )
    number = re.sub(r"(?i)^table\s*|[()\s]", "", number)
    wanted = _ROMAN.get(number, number).casefold()
    found = [each for each in tables if each.number.casefold() == wanted] or [
        each for each in tables if re.fullmatch(re.escape(wanted) + r"(?:[a-z]|-\d+)", each.number.casefold())
    ]
    if len(found) > 1:
        raise AmbiguousNameError(f"table {number}", [f"{each.number} ({each.account.locator})" for each in found])
    if not found:
        raise InvalidArgumentError(f"{name} has no table {number}, but {', '.join(each.number for each in tables)}.")
    return found[0]


def _hint(correction: TableCorrection, tables: Sequence[NumberedTable], basis: Basis) -> TableHint | str:
    """Or why there is none. Numbers shift when a document is edited or read better, so the words decide."""
    marks = correction.found_by
    fits = [
        ((has_header, each.number == correction.table), each)
        for each in tables
        for has_header in [words_of(each.marks["header"]) == words_of(marks["header"])]
        if each.marks["caption"] == marks["caption"] and (marks["caption"] or has_header)
    ]
    best = max((fit for fit, _ in fits), default=())
    found = [each for fit, each in fits if fit == best and any(fit)]
    if len(found) != 1:
        return "the document no longer has that table"
    places: dict[str, int | None] = {}
    for name, lines in found[0].lines.items():
        at = places[name] = getattr(correction, name)
        if at and lines[at - 1 : at] != [marks[name]]:
            if lines.count(marks[name]) != 1:
                return f"the table no longer has that {name}"
            places[name] = lines.index(marks[name]) + 1
    role, settings = Role(correction.role) if correction.role else None, tuple(correction.settings.items())
    number = found[0].account.number
    return TableHint(number, places["row"], places["column"], role, settings=settings, basis=basis, **correction.fields)


def _idle(hint: TableHint) -> str:
    line = " of ".join(f"{name} {at}" for name, at in (("row", hint.row), ("column", hint.column)) if at)
    return f"{line} holds no labels of results" if hint.role else f"{line or 'the table'} holds no results"


def read_corrected(
    extracted: ExtractedDocument, said: Sequence[tuple[TableCorrection, Basis]]
) -> tuple[Extraction, list[str | None]]:
    """With why each correction does not apply, if it does not."""
    tables = numbered_tables(extracted)
    hints = [_hint(each, tables, basis) for each, basis in said]
    found = extracted.read_with([each for each in hints if isinstance(each, TableHint)])
    # The doubts say which tables still lack a name.
    found = replace(found, notices=tuple(each for each in found.notices if not each.unnamed))
    used = {hint for result in found.results for hint in result.hints}
    return found, [each if isinstance(each, str) else None if each in used else _idle(each) for each in hints]


def with_tables_corrected(
    extracted: ExtractedDocument, decisions: Sequence[Decision]
) -> tuple[Extraction, list[Outcome]]:
    """What the document says under a model's choices, and over those the user's corrections of its tables."""
    own = [each for each in decisions if isinstance(each, TableCorrection)]
    chosen = GeneratedMap.from_json(extracted.generated_map).tables if extracted.generated_map else ()
    if not (own or chosen):
        return extracted.extraction, []
    said = [(TableCorrection(**each), Basis.MODEL) for each in chosen] + [(each, Basis.USER) for each in own]
    found, lapses = read_corrected(extracted, said)
    return found, list(zip(own, lapses[len(chosen) :], strict=True))
