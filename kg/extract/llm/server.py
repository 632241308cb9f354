"""Questions to an OpenAI-compatible chat server."""

import json
import os
from contextlib import suppress
from typing import Any
from urllib.parse import SplitResult, urlsplit

from kg.environment import seconds_in
from kg.errors import InvalidArgumentError, KgError
from kg.extract.llm.prompts import Prompt, without_bounds
from kg.fetch.http import NetworkFault, NoReplyError, Policy, Reply, send

TIMEOUT_SECONDS = 300.0
FIRST_WAIT = 1.0
LARGEST_ANSWER = 1 << 20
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
        seconds = seconds_in("KG_MODEL_TIMEOUT", TIMEOUT_SECONDS)
        self._policy = Policy(
            attempts=3,
            first_wait=FIRST_WAIT,
            longest_wait=60,
            connect_seconds=seconds,
            read_seconds=seconds,
            largest=LARGEST_ANSWER,
            uses_proxy=self._endpoint.hostname not in _LOOPBACK,
        )
        self._name = f"the server at {self._endpoint.netloc}"
        self._given_up: ServerError | None = None

    def ask(self, question: Prompt) -> dict[str, Any]:
        """The object that the model answers with. A server that has failed for good is not asked again."""
        if self._given_up:
            raise self._given_up
        try:
            return _content(self._answer(question))
        except ServerError as error:
            self._given_up = error
            raise

    def _answer(self, question: Prompt) -> str:
        reply, body = self._post({**self._request(question, question.schema), "temperature": 0})
        if reply.status in _MALFORMED:  # Not every model takes a temperature, nor every server a schema with bounds.
            reply, body = self._post(self._request(question, without_bounds(question.schema)))
        if (status := reply.status) == 200:
            return body
        answered = f"{self._name} answered {reply.status_line}"
        if 300 <= status < 400:
            raise ServerError(f"{answered}, and kg follows no redirect; give the final address")
        if status in (401, 403):  # Its own words may quote part of the key.
            raise ServerError(f"{answered}; the key is taken from KG_MODEL_API_KEY")
        raise (AnswerError if status in _MALFORMED else ServerError)(answered + _complaint(body))

    def _request(self, question: Prompt, schema: object) -> dict[str, object]:
        return {
            "model": self.model,
            "messages": [{"role": "system", "content": question.task}, {"role": "user", "content": question.text}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": question.name, "strict": True, "schema": schema},
            },
        }

    def _post(self, request: dict[str, object]) -> tuple[Reply, str]:
        """The reply, and its text without the key."""
        headers = {"Content-Type": "application/json", "User-Agent": "results-kg"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        try:
            reply = send(self._endpoint.geturl(), headers, json.dumps(request).encode(), self._policy)
        except NoReplyError as error:
            if error.failure is NetworkFault.TOO_LARGE:
                raise AnswerError(f"the server's answer is over the limit of {LARGEST_ANSWER:,} bytes") from None
            if error.failure in (NetworkFault.SILENCE, NetworkFault.TOO_SLOW):
                seconds = self._policy.read_seconds
                raise ServerError(f"{self._name} gave no answer in {seconds:g} seconds (KG_MODEL_TIMEOUT)") from None
            raise ServerError(f"{self._name} cannot be reached ({error})") from None
        body = reply.body.decode(errors="replace")
        return reply, body.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else body
