"""What do papers claim?"""

from collections.abc import Iterable
from dataclasses import dataclass

from kg.ask.engine import Engine, Solution, is_by_model
from kg.ask.listing import Listing, Row
from kg.ask.results import model_note, optional_float, place_order
from kg.ask.search import Search
from kg.rdf.ontology import word_for


@dataclass(frozen=True, slots=True)
class Finding(Row):
    id: str
    kind: str
    """`key_result`, `effect`, `surprise` or `limitation`."""
    text: str
    verdict: str | None
    """The source's own, in lower case: `helped`, `hurt`, `no clear effect`, `mixed`."""
    before: float | None
    after: float | None
    intervention: str | None
    subject: str | None
    scope: str | None
    metric: str | None
    before_id: str | None
    after_id: str | None
    """The results that `before` and `after` are, where the subject is a method."""
    paper: str | None
    paper_id: str | None
    source: str
    source_id: str
    locator: str
    written_by_model: bool
    basis: str
    """`stated` by its source, `inferred` from the rows of a table, or written by a `model`."""
    quotation: str | None
    """The paper's own words that bear out what a model wrote."""


def _finding(row: Solution) -> Finding:
    return Finding(
        id=row["finding"],
        kind=word_for(row["kind"]) or "",
        text=row["text"],
        verdict=row["verdict"],
        before=optional_float(row["before"]),
        after=optional_float(row["after"]),
        intervention=row["intervention"],
        subject=row["subject"],
        scope=row["scope"],
        metric=row["measure"],
        before_id=row["beforeResult"],
        after_id=row["afterResult"],
        paper=row["paperName"],
        paper_id=row["paper"],
        source=row["sourceName"],
        source_id=row["source"],
        locator=row["locator"],
        written_by_model=is_by_model(row),
        basis=word_for(row["basis"]) or "",
        quotation=row["quotation"],
    )


def _in_order(rows: Iterable[Solution]) -> list[Finding]:
    found = map(_finding, rows)
    return sorted(found, key=lambda each: (each.source, each.source_id, place_order(each.locator), each.id))


def all_findings(engine: Engine) -> list[Finding]:
    return _in_order(engine.select("findings"))


def findings_by_id(engine: Engine, ids: Iterable[str]) -> list[Finding]:
    return _in_order(engine.select_each("findings", finding=set(ids)))


def findings(engine: Engine, text: str | None) -> Listing[Finding]:
    search = Search(text)
    rows = [
        each for each in all_findings(engine) if search.finds(each.text, each.paper, each.intervention, each.subject)
    ]
    if not rows:
        return Listing([], [f"No finding mentions '{text}'." if text else "The store has no findings."])
    return Listing(rows, model_note(rows))
