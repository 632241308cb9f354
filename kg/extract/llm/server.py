"""Questions to an OpenAI-compatible chat server, with bounds on time, size and retries."""

import json
import os
import signal
import threading
import time
import urllib.request
from contextlib import suppress
from http.client import HTTPException, responses
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import SplitResult, urlsplit

from kg.errors import InvalidArgumentError, KgError
from kg.extract.llm.questions import Question, without_bounds

TIMEOUT_SECONDS = 300.0
LONGEST_TIMEOUT = 86_400.0
ATTEMPTS = 3
FIRST_WAIT = 1.0
LONGEST_WAIT = 60.0
LARGEST_ANSWER = 1 << 20
_PASSING = {408, 429, 500, 502, 503, 504}
_MALFORMED = {400, 413, 422}
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_LONGEST_CAUSE = 200
# A placeholder such as "x" or "none" also stands in ordinary words.
_SHORTEST_SECRET = 8


class AnswerError(KgError):
    """One question got no usable answer. The next may."""


class ServerError(AnswerError):
    """The server is of no use for any question."""


def _endpoint(url: str) -> SplitResult:
    """The messages leave the URL out, since it may hold a secret."""
    try:
        parts = urlsplit(url.strip())
        is_sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not all("!" <= each <= "~" for each in url.strip()):
        raise InvalidArgumentError(
            "The model's URL must be an http or https address, such as http://localhost:8080/v1."
        )
    if "@" in parts.netloc:
        raise InvalidArgumentError("The model's URL must hold no password: put the key in KG_MODEL_API_KEY.")
    base = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    return parts._replace(path=f"{base}/chat/completions", fragment="")


def key_for(endpoint: SplitResult) -> str:
    is_openai = (endpoint.scheme, endpoint.netloc.lower()) == ("https", "api.openai.com")
    key = (os.environ.get("KG_MODEL_API_KEY") or (is_openai and os.environ.get("OPENAI_API_KEY")) or "").strip()
    if not all("!" <= each <= "~" for each in key):
        raise InvalidArgumentError("The model's key holds a space or a character that no key has.")
    return key


def _timeout() -> float:
    given = os.environ.get("KG_MODEL_TIMEOUT") or TIMEOUT_SECONDS
    with suppress(ValueError):
        if 0 < float(given) <= LONGEST_TIMEOUT:
            return float(given)
    raise InvalidArgumentError(
        f"KG_MODEL_TIMEOUT must be a number of seconds up to {LONGEST_TIMEOUT:g}, not '{given}'."
    )


def _opener(endpoint: SplitResult) -> urllib.request.OpenerDirector:
    """It has no handler for redirects, so the key and the paper go to the user's address alone."""
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler({} if endpoint.hostname in _LOOPBACK else None))
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler())
    return opener


def _complaint(body: str) -> str:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        error = json.loads(body)
        error = error.get("error", error) if isinstance(error, dict) else error
        return ": " + " ".join(str(error if isinstance(error, str) else error["message"]).split())[:_LONGEST_CAUSE]
    return ""


def _content(body: str) -> dict[str, Any]:
    try:
        choice = json.loads(body)["choices"][0]
        text = choice["message"]["content"] or ""
        # Some servers leave the model's thoughts, or a code fence, around the object.
        text = text.rpartition("</think>")[2]
        text = text[text.find("{") : text.rfind("}") + 1]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise AnswerError("the server's answer is no chat completion") from None
    try:
        return dict(json.loads(text, strict=False))
    except (ValueError, RecursionError):
        was_cut = choice.get("finish_reason") == "length"
        raise AnswerError(f"the model's answer is {'cut off' if was_cut else 'not the JSON asked for'}") from None


class ChatServer:
    def __init__(self, model: str | None, url: str | None) -> None:
        if not (model and model.strip() and url):
            raise InvalidArgumentError("--model and --model-url go together: give the model's name and its server.")
        self.model = model.strip()
        self._endpoint = _endpoint(url)
        self._key = key_for(self._endpoint)
        self._timeout = _timeout()
        self._name = f"the server at {self._endpoint.netloc}"
        self._given_up: ServerError | None = None

    def ask(self, question: Question) -> dict[str, Any]:
        """The object that the model answers with. A server that has failed for good is not asked again."""
        if self._given_up:
            raise self._given_up
        try:
            return _content(self._answer(question))
        except ServerError as error:
            self._given_up = error
            raise

    def _answer(self, question: Question) -> str:
        status, body = self._post_patiently({**self._request(question, question.schema), "temperature": 0})
        if status in _MALFORMED:  # Not every model takes a temperature, nor every server a schema with bounds.
            status, body = self._post_patiently(self._request(question, without_bounds(question.schema)))
        if status == 200:
            return body
        answered = f"{self._name} answered {status} {responses.get(status, '')}".strip()
        if 300 <= status < 400:
            raise ServerError(f"{answered}, and kg follows no redirect; give the final address")
        if status in (401, 403):  # Its own words may quote part of the key.
            raise ServerError(f"{answered}; the key is taken from KG_MODEL_API_KEY")
        raise (AnswerError if status in _MALFORMED else ServerError)(answered + _complaint(body))

    def _request(self, question: Question, schema: object) -> dict[str, object]:
        return {
            "model": self.model,
            "messages": [{"role": "system", "content": question.task}, {"role": "user", "content": question.text}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": question.name, "strict": True, "schema": schema},
            },
        }

    def _post_patiently(self, request: dict[str, object]) -> tuple[int, str]:
        attempt = 0
        while True:
            attempt += 1
            wait = FIRST_WAIT * attempt
            try:
                status, retry_after, body = self._post(json.dumps(request).encode())
            except (OSError, HTTPException, ValueError) as error:
                if attempt == ATTEMPTS:
                    reason = getattr(error, "reason", error)
                    cause = getattr(reason, "strerror", None) or type(reason).__name__
                    raise ServerError(f"{self._name} cannot be reached ({cause})") from None
            else:
                if status not in _PASSING or attempt == ATTEMPTS:
                    return status, body
                wait = float(retry_after) if retry_after.isdecimal() else wait
            time.sleep(min(wait, LONGEST_WAIT))

    def _post(self, payload: bytes) -> tuple[int, str, str]:
        """In a thread, since a socket's time-out starts anew with each byte that trickles in."""
        headers = {"Content-Type": "application/json", "User-Agent": "results-kg"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        request = urllib.request.Request(self._endpoint.geturl(), payload, headers)
        outcome: SimpleQueue[tuple[int, str, bytes] | Exception] = SimpleQueue()

        def send() -> None:
            # The command line lets SIGPIPE end the process, which a server that hangs up must not do.
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGPIPE})
            try:
                with _opener(self._endpoint).open(request, timeout=self._timeout + 1) as answer:
                    outcome.put((answer.status, answer.headers.get("Retry-After", ""), answer.read(LARGEST_ANSWER + 1)))
            except Exception as error:
                outcome.put(error)

        threading.Thread(target=send, daemon=True).start()
        try:
            found = outcome.get(timeout=self._timeout)
        except Empty:
            raise ServerError(f"{self._name} gave no answer in {self._timeout:g} seconds (KG_MODEL_TIMEOUT)") from None
        if isinstance(found, Exception):
            raise found
        status, retry_after, content = found
        if len(content) > LARGEST_ANSWER:
            raise AnswerError(f"the server's answer is over the limit of {LARGEST_ANSWER:,} bytes")
        body = content.decode(errors="replace")
        return status, retry_after, body.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else body
