"""One request to a SPARQL server, with a login from the environment and bounds on time and retries."""

import base64
import math
import os
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPException, HTTPResponse
from typing import TypeVar
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import quote_plus

from SPARQLWrapper import JSON, POST, TURTLE, SPARQLWrapper

from kg.errors import EndpointError, InvalidArgumentError
from kg.store.remote.address import address

T = TypeVar("T")

ATTEMPTS = 4
FIRST_PAUSE = 0.5
_DEFAULT_SECONDS = 60.0
_LONGEST_PAUSE = 30
_PASSING = {408, 429, 502, 503, 504}
_NO_SERVICE = {400, 404, 405, 406, 415, 501}
_DEADLOCK = "Error SR172"  # Virtuoso's, which it reports with status 500.
_LOGIN = "KG_ENDPOINT_USER and KG_ENDPOINT_PASSWORD, or KG_ENDPOINT_TOKEN"
_HARMLESS_UPDATE = "DELETE WHERE { GRAPH <urn:results-kg:nothing> { <urn:results-kg:nothing> ?p ?o } }"


class RefusedError(EndpointError):
    """The server answered, but not as asked."""

    def __init__(self, message: str, *, is_no_service: bool) -> None:
        super().__init__(message)
        self.is_no_service = is_no_service


class SilenceError(EndpointError):
    """The server did not answer, however long or often it was asked."""


class _PassingError(Exception):
    def __init__(self, cause: str, pause: float = 0) -> None:
        super().__init__(cause)
        self.pause = pause


@dataclass(frozen=True, slots=True)
class Reply:
    body: bytes
    headers: Message


class _NoRedirects(request.HTTPRedirectHandler):
    """A redirected POST would lose its query, and take the login to another host."""

    def redirect_request(self, *arguments: object, **keywords: object) -> None:
        return None


class _Wrapper(SPARQLWrapper):
    """SPARQLWrapper itself follows redirects, and keeps a digest login in an opener of the whole process."""

    opener: request.OpenerDirector

    def _query(self) -> tuple[HTTPResponse, str]:
        return self.opener.open(self._createRequest(), timeout=self.timeout), self.returnFormat


def _timeout() -> float:
    given = os.environ.get("KG_ENDPOINT_TIMEOUT")
    try:
        seconds = float(given or _DEFAULT_SECONDS)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < 1e7:
        raise InvalidArgumentError(f"KG_ENDPOINT_TIMEOUT must be a number of seconds above 0, not '{given}'.")
    return seconds


class Client:
    def __init__(self, url: str, update_url: str | None = None) -> None:
        place = address(url)
        self.shown = place.shown
        self.seconds = _timeout()
        self._query_urls = place.queries
        self._update_urls = (update_url.strip(),) if update_url and address(update_url) else place.updates
        self._query_url: str | None = None
        self._update_url: str | None = None
        self._user, self._password, self._token = (
            os.environ.get(f"KG_ENDPOINT_{name}", "") for name in ("USER", "PASSWORD", "TOKEN")
        )
        self._token = self._token.strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise InvalidArgumentError("KG_ENDPOINT_TOKEN holds a character that no token has.")

    def query(self, text: str, form: str, read: Callable[[Reply], T], default_graph: str | None = None) -> T:
        """`form` is the query's keyword. A `ValueError` from `read` says that the answer is broken."""
        if self._query_url is None:
            self._query_url = self._first_that_takes("queries", self._query_urls, "ASK {}", "ASK")
        return self._retried(self._query_url, text, form, read, default_graph)

    def update(self, text: str) -> None:
        """It may be sent again after a failure, so it must do no harm to apply it twice."""
        if self._update_url is None:
            self._update_url = self._first_that_takes("updates", self._update_urls, _HARMLESS_UPDATE, "DELETE")
        self._retried(self._update_url, text, "INSERT", id)

    def _first_that_takes(self, what: str, urls: Iterable[str], text: str, form: str) -> str:
        def check(reply: Reply) -> None:
            if form == "ASK" and b'"boolean"' not in reply.body and b'"bindings"' not in reply.body:
                raise RefusedError(f"{self.shown} gave no SPARQL results.", is_no_service=True)

        refusals = []
        for url in urls:
            try:
                self._retried(url, text, form, check)
            except RefusedError as error:
                if not error.is_no_service:
                    raise
                refusals.append(error)
            else:
                return url
        hint = " --update-url names another place." * (what == "updates")
        raise EndpointError(f"No service for SPARQL {what} was found.{hint} {refusals[0]}")

    def _retried(self, url: str, text: str, form: str, read: Callable[[Reply], T], graph: str | None = None) -> T:
        for attempt in range(1, ATTEMPTS + 1):
            try:
                return read(self._send(url, text, form, graph))
            except _PassingError as error:
                cause, pause = str(error), error.pause
            except (ValueError, KeyError, TypeError, SyntaxError):
                cause, pause = "its answer is broken or cut off, as when a query runs out of time there", 0
            if attempt < ATTEMPTS:
                time.sleep(max(pause, FIRST_PAUSE * 2 ** (attempt - 1)))
        raise SilenceError(f"{self.shown} failed {ATTEMPTS} times: {cause}.")

    def _wrapper(self, url: str, text: str, form: str, graph: str | None) -> _Wrapper:
        wrapper = _Wrapper(url, defaultGraph=graph, agent="results-kg")
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.setReturnFormat(TURTLE if form == "CONSTRUCT" else JSON)
        wrapper.timeout = self.seconds  # type: ignore[assignment]  # Its setter drops fractions.
        # Its own guess at the form is fooled by comments.
        wrapper.queryString, wrapper.queryType = text, form
        logins = request.HTTPPasswordMgrWithDefaultRealm()
        handlers: list[request.BaseHandler] = [_NoRedirects()]
        if self._token:
            wrapper.addCustomHttpHeader("Authorization", f"Bearer {self._token}")
        elif self._user:
            logins.add_password(None, url, self._user, self._password)
            handlers += [request.HTTPDigestAuthHandler(logins), request.HTTPBasicAuthHandler(logins)]
        wrapper.opener = request.build_opener(*handlers)
        return wrapper

    def _send(self, url: str, text: str, form: str, graph: str | None) -> Reply:
        deadline, pieces = time.monotonic() + self.seconds, []
        try:
            with self._wrapper(url, text, form, graph).query().response as response:
                while piece := response.read1(1 << 20):
                    pieces.append(piece)
                    if time.monotonic() > deadline:
                        raise TimeoutError
                if response.length:
                    raise _PassingError("its answer was cut off")
        except HTTPError as error:
            raise self._failure(error) from None
        except (OSError, HTTPException) as error:
            cause = error.reason if isinstance(error, URLError) else error
            if isinstance(cause, TimeoutError):
                # The server is still at work, and asking again would add to that.
                raise SilenceError(
                    f"{self.shown} gave no answer within {self.seconds:g} s. KG_ENDPOINT_TIMEOUT sets the seconds."
                ) from None
            raise _PassingError(self._scrubbed(str(getattr(cause, "strerror", None) or cause))) from None
        if response.headers.get_content_type() == "text/html" and form != "INSERT" and _is_page(pieces):
            raise RefusedError(f"{self.shown} answered with a web page.", is_no_service=True)
        if state := response.headers.get("X-SQL-State"):
            raise EndpointError(f"{self.shown} gave only a part of an answer (SQL state {self._scrubbed(state)}).")
        return Reply(b"".join(pieces), response.headers)

    def _failure(self, error: HTTPError) -> Exception:
        try:
            is_plain = error.fp is not None and error.headers.get_content_type() != "text/html"
            said = self._scrubbed(error.read(1 << 16).decode(errors="replace")) if is_plain else ""
        except (OSError, HTTPException):
            said = ""
        if error.code in _PASSING or _DEADLOCK in said:
            asked = error.headers.get("Retry-After", "")
            return _PassingError(f"status {error.code}", min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else 0)
        if error.code in (401, 403):
            wrong = "refused the login in" if self._user or self._token else "wants a login: set"
            return EndpointError(f"{self.shown} {wrong} {_LOGIN}.")
        if target := 300 <= error.code < 400 and error.headers.get("Location"):
            said = f"it redirects to {self._scrubbed(target.partition('?')[0])}. Give that URL, if you trust it"
        return RefusedError(
            f"{self.shown} answered with status {error.code}{': ' * bool(said)}{said.rstrip('.')}.",
            is_no_service=error.code in _NO_SERVICE or error.code < 400,
        )

    def _scrubbed(self, said: str) -> str:
        """A server's words, on one line and without the login, which it may echo."""
        basic = base64.b64encode(f"{self._user}:{self._password}".encode(errors="replace")).decode()
        for secret in filter(None, (basic, self._token, self._password, quote_plus(self._password, errors="replace"))):
            said = said.replace(secret, "***")
        said = re.sub(r"//[^/\s]*@", "//", said.strip().partition("\n\n")[0])
        return "".join(filter(str.isprintable, " ".join(said.split())))[:300]


def _is_page(pieces: list[bytes]) -> bool:
    return b"".join(pieces).lstrip().startswith(b"<")
