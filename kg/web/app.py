"""The web application: the endpoint and the pages, behind the checks of security.py."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio.to_thread import current_default_thread_limiter
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp

from kg.errors import EndpointError, KgError, StoreError, StoreNotFoundError, UnknownNameError
from kg.web import pages
from kg.web.limits import MOST_WAITING_QUERIES
from kg.web.security import SecurityMiddleware
from kg.web.site import Site
from kg.web.sparql import endpoint

_PAGE_THREADS = 40
_CATCH_UP_SECONDS = 5


def _status_and_message(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, UnknownNameError | StoreNotFoundError):
        return 404, str(error)
    if isinstance(error, EndpointError):
        return 502, str(error)
    if isinstance(error, KgError):
        return 500 if isinstance(error, StoreError) else 400, str(error)
    return 500, "The server failed to answer. Its log has the cause."


def _error_response(request: Request, error: Exception) -> Response:
    status, message = _status_and_message(error)
    if request.url.path == endpoint.PATH:
        response: Response = PlainTextResponse(message + "\n", status)
    else:
        response = pages.error_response(request, status, message)
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


async def _keep_up(site: Site) -> None:
    while True:
        await run_in_threadpool(site.catch_up)
        await asyncio.sleep(_CATCH_UP_SECONDS)


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    site: Site = app.state.site
    # Each query holds a thread while it runs or waits, and must not take those of the pages.
    current_default_thread_limiter().total_tokens = _PAGE_THREADS + site.limits.queries + MOST_WAITING_QUERIES
    site.queries.open()
    keeping_up = asyncio.create_task(_keep_up(site))
    try:
        yield
    finally:
        keeping_up.cancel()
        site.close()


def app_for(site: Site, *, local_only: bool = True) -> ASGIApp:
    """With `local_only`, a request must name this machine in its Host header."""
    app = Starlette(
        routes=[endpoint.route(site), *pages.routes(site)],
        exception_handlers=dict.fromkeys((HTTPException, KgError, ClientDisconnect, Exception), _error_response),
        lifespan=_lifespan,
    )
    app.state.site = site
    return SecurityMiddleware(app, local_only=local_only, request_mb=site.limits.request_mb)
