"""From an address to its view, and from a failure to its page."""

from collections.abc import Callable
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from kg.ask.lookup import Match
from kg.errors import AmbiguousNameError, StoreNotFoundError, UnknownNameError
from kg.web.browse.cache import NotReadyError
from kg.web.browse.questions import Browsing
from kg.web.pages import entities, lists, query, research
from kg.web.pages.addresses import address, iri_at, split_suffix, with_query
from kg.web.pages.responses import OF_EVERY_PAGE, format_asked, response
from kg.web.pages.visit import File, Page, View, Visit
from kg.web.site import Site

_EntityView = Callable[[Visit, Match], Page | File]

_PAGES: dict[str, View] = {
    "/": lists.home,
    "/search": lists.search,
    "/benchmarks": lists.benchmarks,
    "/sources": lists.sources,
    "/audit": lists.audit,
    "/compare": research.compare,
    "/papers": research.papers,
    "/idea": research.idea,
    "/effects": research.effects,
    "/query": query.editor,
}
_ENTITIES: dict[str, _EntityView] = {
    "benchmark": entities.benchmark,
    "method": entities.method,
    "result": entities.result,
    "paper": entities.paper,
    "source": entities.source,
}
_MORE_FORMATS = {"/query": ("csv", "ttl"), "benchmark": ("csv", "tex")}


def _error(status: int, message: str, choices: dict[str, str] | None = None) -> Page:
    data = {"status": status, "message": message, "choices": choices or {}}
    return Page("error", HTTPStatus(status).phrase.capitalize(), data, status=status)


def error_response(request: Request, status: int, message: str) -> Response:
    return response(_error(status, message), format_asked(request, OF_EVERY_PAGE))


def _answer(view: View, visit: Visit) -> Page | File:
    try:
        return visit.site.store.consistently(lambda: view(visit))
    except StoreNotFoundError:
        is_of_one_thing = visit.path.split("/")[1] in _ENTITIES
        return replace(lists.first_steps(visit), status=404 if is_of_one_thing else 200)
    except NotReadyError:
        return Page("waiting", "Working on it", {}, status=202)
    except UnknownNameError as error:
        kind = visit.path.split("/")[1]
        pages = {
            name: f"/{kind}/{quote(name, safe='')}" if kind in _ENTITIES else with_query("/search", [("q", name)])
            for name in error.near_matches
        }
        return replace(_error(404, str(error), pages), shown={"lead": error.without_hint})
    except AmbiguousNameError as error:
        return _error(400, str(error))


def _visit(site: Site, browse: Browsing, request: Request, path: str, formats: tuple[str, ...]) -> Visit:
    is_cross_site = request.headers.get("sec-fetch-site") == "cross-site"
    return Visit(site, browse, path, request.query_params, format_asked(request, formats), is_cross_site)


def _page_routes(site: Site, browse: Browsing, path: str, view: View) -> list[Route]:
    formats = (*OF_EVERY_PAGE, *_MORE_FORMATS.get(path, ()))

    def endpoint(request: Request) -> Response:
        visit = _visit(site, browse, request, path, formats)
        return response(_answer(view, visit), visit.format, visit, OF_EVERY_PAGE)

    twins = (f"{'/index' if path == '/' else path}.{suffix}" for suffix in formats[1:])
    return [Route(each, endpoint) for each in (path, *twins)]


class _MovedError(Exception):
    """A name was given in place of the thing's own address."""


def _entity(kind: str, slug: str, visit: Visit) -> Page | File:
    iri = iri_at(kind, slug)
    if address(iri, kind) == visit.path and (node := visit.browse.node(kind, iri)):
        return _ENTITIES[kind](visit, node)
    found = visit.browse.named(kind, slug)
    if len(found) == 1 and (own := address(found[0].iri, kind)) != visit.path:
        raise _MovedError(own)
    choices = {f"{each.name} ({each.iri.rpartition('/')[2]})": address(each.iri, kind) or "" for each in found}
    return _error(300, f"'{slug}' could be any of these.", choices)


def _entity_route(site: Site, browse: Browsing, kind: str) -> Route:
    formats = (*OF_EVERY_PAGE, "ttl", *_MORE_FORMATS.get(kind, ()))

    def endpoint(request: Request) -> Response:
        slug, suffix = split_suffix(request.path_params["name"])
        visit = _visit(site, browse, request, f"/{kind}/{slug}", formats)
        if visit.format not in formats:
            return error_response(request, 404, f"A {kind} has no .{suffix} form.")
        try:
            answer = _answer(lambda asked: _entity(kind, slug, asked), visit)
        except _MovedError as moved:
            return RedirectResponse(replace(visit, path=str(moved)).link(suffix))
        return response(answer, visit.format, visit, formats if getattr(answer, "status", 200) == 200 else ())

    return Route(f"/{kind}/{{name:path}}", endpoint)


def routes(site: Site) -> list[BaseRoute]:
    browse = Browsing(site.store)

    def llms(request: Request) -> Response:
        visit = _visit(site, browse, request, "/llms.txt", ("md",))
        return response(_answer(lists.llms, visit), "md", visit)

    return [
        *(route for path, view in _PAGES.items() for route in _page_routes(site, browse, path, view)),
        *(_entity_route(site, browse, kind) for kind in _ENTITIES),
        Route("/llms.txt", llms),
        Mount("/static", StaticFiles(packages=[("kg.web.pages", "static")])),
    ]
