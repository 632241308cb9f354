"""`/sparql`: the query operation of the SPARQL 1.1 Protocol."""

from functools import partial
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from kg.web.site import Site
from kg.web.sparql.messages import NotAnsweredError, Question

PATH = "/sparql"

_FORM = "application/x-www-form-urlencoded"
_QUERY = "application/sparql-query"
_UPDATE = "application/sparql-update"


def _fields(encoded: bytes) -> list[tuple[str, str]]:
    return parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict")


async def _posted_fields(request: Request) -> list[tuple[str, str]]:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == _FORM:
        return _fields(await request.body())
    if media_type in (_QUERY, _UPDATE):
        return [("query" if media_type == _QUERY else "update", (await request.body()).decode("utf-8-sig"))]
    raise NotAnsweredError(f"The Content-Type of a POST must be {_FORM} or {_QUERY}.", 415)


async def _parameters(request: Request) -> QueryParams:
    try:
        posted = await _posted_fields(request) if request.method == "POST" else []
        return QueryParams([*_fields(request.scope["query_string"]), *posted])
    except UnicodeDecodeError as error:
        raise NotAnsweredError("The request is not in UTF-8.") from error


def _query(parameters: QueryParams) -> str:
    if "update" in parameters:
        raise NotAnsweredError("Updates are refused: `kg ingest` and `kg remove` change the graph.")
    if len(queries := parameters.getlist("query")) != 1:
        raise NotAnsweredError(
            f"Give one `query` parameter, not {len(queries)}: {PATH}?query=ASK%7B%7D. The page /query has an editor."
        )
    return queries[0]


async def _respond(site: Site, request: Request) -> Response:
    try:
        parameters = await _parameters(request)
        graphs = (tuple(filter(None, parameters.getlist(f"{kind}-graph-uri"))) for kind in ("default", "named"))
        question = Question(_query(parameters), ",".join(request.headers.getlist("accept")), *graphs)
        answer = await run_in_threadpool(site.queries.run, question)
    except NotAnsweredError as error:
        return PlainTextResponse(f"{error}\n", error.status, {"Retry-After": "5"} if error.status == 503 else None)
    return Response(answer.body, media_type=answer.media_type, headers={"Vary": "Accept"})


def route(site: Site) -> Route:
    return Route(PATH, partial(_respond, site), methods=["GET", "POST"], name="sparql")
