"""One request to a SPARQL server, with a login from the environment."""

import base64
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar, cast
from urllib.error import URLError
from urllib.parse import quote_plus
from urllib.request import (
    HTTPDigestAuthHandler,
    HTTPPasswordMgrWithDefaultRealm,
    Request,
    parse_http_list,
    parse_keqv_list,
)

from SPARQLWrapper import JSON, POST, TURTLE, SPARQLWrapper

from kg.environment import seconds_in
from kg.errors import EndpointError, InvalidArgumentError
from kg.fetch.http import TEMPORARY_STATUSES, BrokenReplyError, NetworkFault, NoReplyError, Policy, Reply, send
from kg.store.remote.address import address

T = TypeVar("T")

FIRST_PAUSE = 0.5
_DEFAULT_SECONDS = 60.0
_NO_SERVICE = {400, 404, 405, 406, 415, 501}
_DEADLOCK = b"Error SR172"  # Virtuoso's, which it reports with status 500.
_LOGIN = "KG_ENDPOINT_USER and KG_ENDPOINT_PASSWORD, or KG_ENDPOINT_TOKEN"
_HARMLESS_UPDATE = "DELETE WHERE { GRAPH <urn:results-kg:nothing> { <urn:results-kg:nothing> ?p ?o } }"


class RefusedError(EndpointError):
    """The server answered, but not as asked."""

    def __init__(self, message: str, *, is_no_service: bool) -> None:
        super().__init__(message)
        self.is_no_service = is_no_service


class SilenceError(EndpointError):
    """The server did not answer, however long or often it was asked."""


class _Wrapper(SPARQLWrapper):
    """It words the request. Its own sending has no retries or caps, and takes a login along through redirects."""

    def request(self) -> Request:
        return self._createRequest()


class Client:
    def __init__(self, url: str, update_url: str | None = None) -> None:
        place = address(url)
        self.shown = place.shown
        self.seconds = seconds_in("KG_ENDPOINT_TIMEOUT", _DEFAULT_SECONDS)
        self._policy = Policy(
            attempts=4,
            first_wait=FIRST_PAUSE,
            longest_wait=30,
            connect_seconds=self.seconds,
            read_seconds=self.seconds,
            statuses=TEMPORARY_STATUSES - {500},  # That is how a server reports a faulty query.
        )
        self._query_urls = place.queries
        self._update_urls = (update_url.strip(),) if update_url and address(update_url) else place.updates
        self._query_url: str | None = None
        self._update_url: str | None = None
        self._user, self._password, self._token = (
            os.environ.get(f"KG_ENDPOINT_{name}", "") for name in ("USER", "PASSWORD", "TOKEN")
        )
        self._basic = base64.b64encode(f"{self._user}:{self._password}".encode(errors="replace")).decode()
        self._token = self._token.strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise InvalidArgumentError("KG_ENDPOINT_TOKEN holds a character that no token has.")

    def query(self, text: str, form: str, read: Callable[[Reply], T], default_graph: str | None = None) -> T:
        """`form` is the query's keyword. A `ValueError` from `read` says that the answer is broken."""
        if self._query_url is None:
            self._query_url = self._first_that_takes("queries", self._query_urls, "ASK {}", "ASK")
        return self._ask(self._query_url, text, form, read, default_graph)

    def update(self, text: str) -> None:
        """It may be sent again after a failure, so it must do no harm to apply it twice."""
        if self._update_url is None:
            self._update_url = self._first_that_takes("updates", self._update_urls, _HARMLESS_UPDATE, "DELETE")
        self._ask(self._update_url, text, "INSERT", id)

    def _first_that_takes(self, what: str, urls: Iterable[str], text: str, form: str) -> str:
        def check(reply: Reply) -> None:
            if form == "ASK" and b'"boolean"' not in reply.body and b'"bindings"' not in reply.body:
                raise RefusedError(f"{self.shown} gave no SPARQL results.", is_no_service=True)

        refusals = []
        for url in urls:
            try:
                self._ask(url, text, form, check)
            except RefusedError as error:
                if not error.is_no_service:
                    raise
                refusals.append(error)
            else:
                return url
        hint = " --update-url names another place." * (what == "updates")
        raise EndpointError(f"No service for SPARQL {what} was found.{hint} {refusals[0]}")

    def _ask(self, url: str, text: str, form: str, read: Callable[[Reply], T], graph: str | None = None) -> T:
        answers: list[T] = []

        def check(reply: Reply) -> None:
            if reply.status < 300:
                answers.append(self._answer(reply, form, read))
            elif _DEADLOCK in reply.body:
                raise BrokenReplyError(f"status {reply.status}")

        request = _request(url, text, form, graph)
        reply = self._send(request, self._token and f"Bearer {self._token}", check)
        if reply.status == 401 and not self._token and (login := self._login(request, reply)):
            reply = self._send(request, login, check)
        if not answers:
            raise self._refusal(reply)
        return answers[0]

    def _send(self, request: Request, login: str, check: Callable[[Reply], None]) -> Reply:
        headers = dict(request.header_items()) | ({"Authorization": login} if login else {})
        try:
            return send(request.full_url, headers, cast(bytes, request.data), self._policy, check)
        except NoReplyError as error:
            if error.failure in (NetworkFault.SILENCE, NetworkFault.TOO_SLOW):
                raise SilenceError(
                    f"{self.shown} gave no answer within {self.seconds:g} s. KG_ENDPOINT_TIMEOUT sets the seconds."
                ) from None
            raise self._exhausted(self._scrubbed(str(error))) from None

    def _login(self, request: Request, challenge: Reply) -> str:
        """The answer to a challenge, of which a server may offer several. Empty if kg has none."""
        offered = ", ".join(challenge.headers.getlist("WWW-Authenticate")) if self._user else ""
        if digest := re.search(r'(?:^|,)\s*digest\s+((?:[\w-]+=(?:"[^"]*"|[^\s,]+)[\s,]*)+)', offered, re.IGNORECASE):
            logins = HTTPPasswordMgrWithDefaultRealm()
            logins.add_password(None, request.full_url, self._user, self._password)
            with suppress(ValueError, URLError):  # An algorithm that urllib lacks.
                terms = parse_keqv_list(list(filter(None, parse_http_list(digest[1]))))
                if answer := HTTPDigestAuthHandler(logins).get_authorization(request, terms):
                    return f"Digest {answer}"
        return f"Basic {self._basic}" if re.search(r"(?:^|,)\s*basic\b", offered, re.IGNORECASE) else ""

    def _answer(self, reply: Reply, form: str, read: Callable[[Reply], T]) -> T:
        if _is_html(reply) and form != "INSERT" and reply.body.lstrip().startswith(b"<"):
            raise RefusedError(f"{self.shown} answered with a web page.", is_no_service=True)
        if state := reply.headers.get("X-SQL-State"):
            raise EndpointError(f"{self.shown} gave only a part of an answer (SQL state {self._scrubbed(state)}).")
        try:
            return read(reply)
        except (ValueError, KeyError, TypeError, SyntaxError):
            raise BrokenReplyError("its answer is broken or cut off, as when a query runs out of time there") from None

    def _exhausted(self, cause: str) -> SilenceError:
        return SilenceError(f"{self.shown} failed {self._policy.attempts} times: {cause}.")

    def _refusal(self, reply: Reply) -> EndpointError:
        if (status := reply.status) in self._policy.statuses:
            return self._exhausted(f"status {status}")
        if status in (401, 403):
            wrong = "refused the login in" if self._user or self._token else "wants a login: set"
            return EndpointError(f"{self.shown} {wrong} {_LOGIN}.")
        said = "" if _is_html(reply) else self._scrubbed(reply.body.decode(errors="replace"))
        if target := status < 400 and reply.headers.get("Location"):
            said = f"it redirects to {self._scrubbed(target.partition('?')[0])}. Give that URL, if you trust it"
        return RefusedError(
            f"{self.shown} answered with status {status}{': ' * bool(said)}{said.rstrip('.')}.",
            is_no_service=status in _NO_SERVICE or status < 400,
        )

    def _scrubbed(self, said: str) -> str:
        """A server's words, on one line and without the login, which it may echo."""
        for secret in filter(
            None, (self._basic, self._token, self._password, quote_plus(self._password, errors="replace"))
        ):
            said = said.replace(secret, "***")
        said = re.sub(r"//[^/\s]*@", "//", said.strip().partition("\n\n")[0])
        return "".join(filter(str.isprintable, " ".join(said.split())))[:300]


def _request(url: str, text: str, form: str, graph: str | None) -> Request:
    wrapper = _Wrapper(url, defaultGraph=graph, agent="results-kg")
    wrapper.setMethod(POST)
    wrapper.setOnlyConneg(True)
    wrapper.setReturnFormat(TURTLE if form == "CONSTRUCT" else JSON)
    # Its own guess at the form is fooled by comments.
    wrapper.queryString, wrapper.queryType = text, form
    return wrapper.request()


def _is_html(reply: Reply) -> bool:
    return reply.headers.get("Content-Type", "").lower().startswith("text/html")
