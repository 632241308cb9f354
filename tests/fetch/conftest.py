import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from kg.errors import DocumentError
from kg.fetch import arxiv, download, fetch


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.paths.append(self.path)
        self.server.headers.append(self.headers)
        self.close_connection = True
        answers = self.server.answers.get(self.path, [(404, b"Not found")])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        answer(self) if callable(answer) else self.answer(*answer)

    def answer(self, status, body=b"", headers=None):
        self.send_response_only(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


class Server(ThreadingHTTPServer):
    """Gives a path's answers in turn, and the last one from then on."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers, self.paths, self.headers = {}, [], []

    def on(self, path, *answers):
        self.answers[path] = list(answers)
        return self.url + path

    def handle_error(self, request, client_address):
        """A client that hangs up is what several tests are about."""


def _serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


server = pytest.fixture(_serving, name="server")
other_server = pytest.fixture(_serving, name="other_server")


@pytest.fixture(autouse=True)
def waits(monkeypatch, server):
    """The waits asked for, which pass at once: no other time passes. Every service is the test's own server."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept))
    monkeypatch.setattr(download, "time", clock)
    monkeypatch.setattr(arxiv, "time", clock)
    monkeypatch.setattr("urllib3.util.retry.time", clock)
    monkeypatch.setattr(arxiv.PACE, "_last", None)
    monkeypatch.setattr("kg.fetch.urls.GITHUB_RAW", server.url)
    monkeypatch.setenv("KG_ARXIV_URL", server.url)
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("no_proxy", "*")
    return slept


@pytest.fixture
def cause():
    def of(text):
        with pytest.raises(DocumentError) as raised:
            fetch(text)
        return str(raised.value)

    return of
