import gzip
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from kg.fetch import Fetched, download, fetch, is_remote, location_of

OK = (200, b"a,b\n")
CHUNKED = {"Content-Length": None, "Transfer-Encoding": "chunked"}
GZIP = {"Content-Encoding": "gzip"}


@pytest.mark.parametrize(
    ("text", "location"),
    [
        ("HTTPS://me:p@ss@Example.org/A/b.md#top", "https://example.org/A/b.md"),
        ("https://example.org/board/", "https://example.org/board"),
        ("https://example.org/get?file=a/b&access_token=s&X-Amz-Date=1", "https://example.org/get?file=a%2Fb"),
        ("https://github.com/o/r/blob/main/a.md?plain=1", "https://github.com/o/r/blob/main/a.md"),
        ("http://me:secret@[broken", "http://[broken"),
        ("arXiv:2205.11916v2", "arxiv:/2205.11916v2"),
        ("https://arxiv.org/abs/math.GT/0309136?context=cs", "arxiv:/math/0309136"),
        ("hf:Org/Model@refs/pr/1", "hf:/Org/Model"),
    ],
)
def test_a_location_is_stable_and_holds_no_credentials(text, location):
    assert is_remote(text)
    assert location_of(text) == location == location_of(location)


@pytest.mark.parametrize("text", ["http.md", "./hf:x", "file:///a.csv", "-", ""])
def test_a_path_is_not_remote(text):
    assert not is_remote(text)


def test_the_import_loads_no_client():
    code = "import sys, kg.fetch; print({'urllib3', 'huggingface_hub'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_only_the_named_page_is_fetched(server):
    page = b'<a href="/other">more</a>'
    url = server.on("/page", (200, page))
    assert fetch(url + "#part") == [Fetched(url, page, {})]
    assert server.paths == ["/page"]
    assert server.headers[0]["User-Agent"].startswith("results-kg")


def test_a_github_page_is_read_raw(server):
    server.on("/o/r/main/a.csv", OK)
    assert fetch("https://github.com/o/r/blob/main/a.csv#L1")[0].content == OK[1]


@pytest.mark.parametrize("answer", [(200, b"4\r\na,b\n\r\n0\r\n\r\n", CHUNKED), (200, gzip.compress(OK[1]), GZIP)])
def test_chunked_and_compressed_bodies_are_read(server, answer):
    assert fetch(server.on("/a", answer))[0].content == OK[1]


def test_passing_failures_are_retried_with_growing_waits(server, waits):
    assert fetch(server.on("/a", (503,), lambda hang_up: None, (429,), OK))[0].content == OK[1]
    assert waits == [1, 2, 4]


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"Retry-After": "17"}, 17),
        ({"Retry-After": "Wed, 21 Oct 2015 07:28:40 GMT", "Date": "Wed, 21 Oct 2015 07:28:00 GMT"}, 40),
        ({"Retry-After": "Wed, 21 Oct 2015 07:28:40 GMT"}, 1),
        ({"Retry-After": "soon"}, 1),
    ],
)
def test_retry_after_is_kept(server, waits, headers, wait):
    fetch(server.on("/a", (429, b"", headers), OK))
    assert waits == [wait]


@pytest.mark.parametrize(
    ("answer", "said", "requests"),
    [
        ((404,), "the server answered 404 Not Found", 1),
        ((206, b"a,"), "the server answered 206 Partial Content", 1),
        ((500,), "the server answered 500 Internal Server Error (tried 4 times)", 4),
        ((503, b"", {"Retry-After": 3600}), "asks for a wait of 3,600 seconds: try later", 1),
        ((200, b"a,", {"Content-Length": 9}), "the answer was cut off (tried 4 times)", 4),
        ((200, b"4\r\na,b\n\r\n", CHUNKED), "the answer was cut off (tried 4 times)", 4),
        ((200, gzip.compress(b"a,b")[:-6], GZIP), "the compressed answer is cut off or damaged", 1),
        ((200, b"x", {"Content-Encoding": "br"}), "an encoding that was not asked for: 'br'", 1),
        ((200, b"", {"Content-Length": 101}), "the limit for a download is 100 bytes", 1),
        ((200, b"65\r\n" + b"a" * 101 + b"\r\n0\r\n\r\n", CHUNKED), "the limit for a download is 100 bytes", 1),
        ((200, gzip.compress(b"a" * 101), GZIP), "the limit for a download is 100 bytes", 1),
        ((302, b"", {"Location": "/a"}), "too many redirects: the limit is 10", 11),
        ((302, b"", {"Location": "file:a.csv"}), "redirects to is not an http or https URL with a host", 1),
        ((302, b"", {"Location": "http://["}), "redirects to is not a well-formed URL", 1),
    ],
)
def test_a_failure_has_a_plain_cause(server, cause, monkeypatch, answer, said, requests):
    monkeypatch.setattr(download, "POLICY", replace(download.POLICY, largest=100))
    assert cause(server.on("/a", answer)).endswith(said)
    assert len(server.paths) == requests


def test_a_silent_server_times_out(server, cause, monkeypatch):
    monkeypatch.setattr(download, "POLICY", replace(download.POLICY, read_seconds=0.02))
    silent = server.on("/a", lambda handler: handler.rfile.read())  # Until the client hangs up.
    assert cause(silent) == "127.0.0.1 did not answer in time (tried 4 times)"


def test_a_trickle_ends_at_the_total_limit(server, cause, monkeypatch):
    def trickle(handler):
        handler.answer(200, b"", {"Content-Length": 1_000_000})
        while True:
            handler.wfile.write(b"a")
            time.sleep(0.01)

    monkeypatch.setattr(download, "TOTAL_SECONDS", 0.2)
    assert cause(server.on("/a", trickle)) == "too slow: the limit for a download is 0.2 seconds"


def test_a_login_stays_with_its_own_server(server, other_server):
    server.on("/b", (302, b"", {"Location": other_server.on("/c", OK)}))
    url = server.on("/a", (301, b"", {"Location": "b"}))
    assert fetch(url.replace("//", "//me:pw@")) == [Fetched(url, OK[1])]
    assert [each["Authorization"] for each in server.headers + other_server.headers] == ["Basic bWU6cHc="] * 2 + [None]


def test_the_proxy_of_the_environment_is_used(server, other_server, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", other_server.url)
    other_server.on(f"{server.url}/a", OK)
    assert fetch(f"{server.url}/a")[0].content == OK[1]


def test_a_malformed_url_is_refused(cause):
    assert cause("http://") == "the address is not an http or https URL with a host"
    assert cause("http://me:pw@[") == "the address is not a well-formed URL"
