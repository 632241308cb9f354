import json
import socket
from urllib.parse import urlsplit

import pytest

from kg.errors import InvalidArgumentError
from kg.extract.llm import prompts
from kg.extract.llm.server import LARGEST_ANSWER, AnswerError, ChatServer, key_for

QUESTION = prompts.overview("A paper.")


@pytest.mark.parametrize("ending", ["", "/", "/v1/", "/v1/chat/completions"])
def test_the_address_may_be_given_in_any_usual_form(chat, ending):
    ChatServer("tiny", chat.url.removesuffix("/v1") + ending).ask(QUESTION)
    assert chat.calls == [("/v1/chat/completions", None)]
    assert chat.requests[0]["response_format"]["json_schema"]["schema"] == QUESTION.schema


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        ((503, '{"error": {"message": "Loading model"}}'), "answered 503 Service Unavailable: Loading model$", 3),
        ((307, ""), "follows no redirect", 1),
        ((302, ""), "follows no redirect", 1),
        ((401, '{"error": "bad key sk-ab"}'), "Unauthorized; the key is taken from KG_MODEL_API_KEY$", 1),
        ((404, '{"error": "no such model"}'), "no such model", 1),
        ((400, "[]"), "answered 400 Bad Request$", 4),
        ((200, "<html>"), "no chat completion", 2),
        ((200, " " * (LARGEST_ANSWER + 1)), "over the limit", 2),
        ((200, '{"choices": [{"message": {"content": "{"}, "finish_reason": "length"}]}'), "cut off", 2),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_failure_names_its_cause_and_a_lasting_one_ends_the_asking(chat, answer, cause, requests):
    chat.answer = lambda request: answer
    server = ChatServer("tiny", chat.url)
    for _ in range(2):
        with pytest.raises(AnswerError, match=cause):
            server.ask(QUESTION)
    assert len(chat.requests) == requests


def test_a_server_that_is_down_is_named(chat):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        with pytest.raises(AnswerError, match=r"cannot be reached \(Connection refused\)"):
            ChatServer("tiny", f"http://127.0.0.1:{bound.getsockname()[1]}").ask(QUESTION)


def test_a_fussy_server_is_asked_plainly_and_a_fence_is_taken_off(chat):
    chat.answer = lambda request: (400, "") if "temperature" in request else '<think>{</think>```json\n{"a": 1}\n```'
    assert ChatServer("tiny", chat.url).ask(QUESTION) == {"a": 1}
    assert "maxLength" not in json.dumps(chat.requests[1])


def test_openais_key_is_for_openai_alone(chat, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "theirs")
    urls = ("https://api.openai.com/v1", "http://api.openai.com/v1", "https://api.openai.com.example/v1", chat.url)
    assert [key_for(urlsplit(url)) for url in urls] == ["theirs", "", "", ""]


@pytest.mark.parametrize("url", ["localhost:8080", "file:///tmp/a", "http://[", "http://a:b@localhost", "http://a:x"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(InvalidArgumentError, match="The model's URL must"):
        ChatServer("tiny", url)
