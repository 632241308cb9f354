"""The view of the query editor."""

from kg.ask.named_queries import named_queries, query_text, questions
from kg.errors import InvalidArgumentError, UnknownNameError
from kg.export.csv_file import csv_lines
from kg.web.browse.paging import paged
from kg.web.pages.responses import MEDIA_TYPES
from kg.web.pages.visit import PAGE_SIZE, File, Page, Visit
from kg.web.sparql.messages import Answer, NotAnsweredError, Question

_STARTER = """SELECT ?method ?benchmark ?metric ?value WHERE {
  ?result kg:method/rdfs:label ?method ;
          kg:benchmark/rdfs:label ?benchmark ;
          kg:metric/rdfs:label ?metric ;
          kg:value ?value .
}
LIMIT 20
"""
_NUMBERS = ("#decimal", "#integer", "#double", "#float")
_FORMS = {"select": ("csv", "json"), "ask": ("json",), "graph": ("ttl",)}
_TURTLE_SHOWN = 50_000


def _shown(answer: Answer, page: int) -> dict[str, object]:
    if answer.kind == "select":
        rows, columns = paged(answer.rows, page, 2 * PAGE_SIZE), answer.columns
        numbers = {name for row in rows.rows for name in row if row[name].get("datatype", "").endswith(_NUMBERS)}
        return {"kind": "select", "columns": columns, "numbers": numbers, "rows": rows}
    if answer.kind == "ask":
        return {"kind": "ask", "boolean": answer.boolean}
    turtle = answer.body.decode()
    return {"kind": "graph", "turtle": turtle[:_TURTLE_SHOWN], "is_cut": len(turtle) > _TURTLE_SHOWN}


def _download(answer: Answer, form: str) -> File:
    if form not in _FORMS[answer.kind]:
        raise InvalidArgumentError(f"This query's answer comes as .{' or .'.join(_FORMS[answer.kind])}, not .{form}.")
    if form != "csv":
        return File(answer.body, answer.media_type)
    # Unlike the endpoint's CSV, this one is for spreadsheets, which would run a cell that starts like a formula.
    columns = answer.columns
    rows = ({name: row.get(name, {}).get("value") for name in columns} for row in answer.rows)
    return File("".join(csv_lines(rows, columns)), MEDIA_TYPES["csv"])


def editor(visit: Visit) -> Page | File:
    text, example = visit.parameters.get("query", "").replace("\r\n", "\n"), visit.text("example")
    if visit.format in ("csv", "ttl") or (visit.format == "json" and text.strip()):
        return _download(visit.site.queries.run(Question(text)), visit.format)
    if example and example not in named_queries():
        raise UnknownNameError("named query", example)
    answer, error = None, None
    if text.strip():
        try:
            answer = _shown(visit.site.queries.run(Question(text)), visit.page)
        except NotAnsweredError as failure:
            error = failure
    data = {"query": text or (query_text(example) if example else _STARTER), "examples": questions()}
    return Page("query", "Query", data, {"answer": answer, "error": error}, error.status if error else 200)
