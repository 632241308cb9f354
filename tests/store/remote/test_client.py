"""A server that misbehaves, played by a small one on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kg.errors import EndpointError, InvalidArgumentError
from kg.store.remote import client
from kg.store.remote.server import Server
from tests.store.remote.servers import free_port
from tests.waiting import wait_until

YES = (200, {"Content-Type": "application/sparql-results+json"}, b'{"head": {}, "boolean": true}')


@pytest.fixture
def scripted(monkeypatch):
    """Gives the replies in turn, and the last for ever. None is silence."""
    monkeypatch.setattr(client, "FIRST_PAUSE", 0)
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            mock.asked.append(self.headers)
            if (reply := mock.replies[min(len(mock.asked), len(mock.replies)) - 1]) is None:
                over.wait()
                return
            self.send_response(reply[0])
            for name, value in {"Content-Length": len(reply[2]), **reply[1]}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply[2])

        def log_message(self, *_):
            pass

    def play(*replies):
        mock.replies, mock.asked = replies, []
        return Server(client.Client(f"http://127.0.0.1:{mock.server_port}/query")), mock.asked

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield play
        over.set()
        mock.shutdown()


@pytest.mark.parametrize(
    "failure",
    [
        (503, {}, b""),
        (429, {}, b""),
        (500, {}, b"Error SR172: deadlock"),
        (*YES[:2], YES[2][:9]),
        (200, {"Content-Length": 99}, YES[2]),
    ],
)
def test_a_passing_failure_is_retried_but_not_for_ever(scripted, failure):
    assert scripted(YES, failure, failure, YES)[0].ask("ASK {}")
    server, asked = scripted(YES, failure)
    with pytest.raises(EndpointError, match="failed 4 times"):
        server.ask("ASK {}")
    assert len(asked) == 1 + 4


def test_a_silent_server_is_asked_once(scripted, monkeypatch):
    monkeypatch.setenv("KG_ENDPOINT_TIMEOUT", "0.3")
    server, asked = scripted(None)
    with pytest.raises(EndpointError, match=r"no answer within 0\.3 s"):
        server.ask("ASK {}")
    wait_until(lambda: asked)
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((200, {"Content-Type": "text/html"}, b"<html>Sign in</html>"), "web page"),
        ((302, {"Location": "/elsewhere?key=1"}, b""), "redirects to /elsewhere. Give"),
        ((401, {}, b""), "wants a login"),
        ((200, {"X-SQL-State": "S1TAT"}, YES[2]), "only a part of an answer"),
    ],
)
def test_what_is_no_answer_is_named(scripted, reply, said):
    with pytest.raises(EndpointError, match=said):
        scripted(reply)[0].ask("ASK {}")


def test_a_token_is_sent_and_not_repeated_from_the_servers_error(scripted, monkeypatch):
    monkeypatch.setenv("KG_ENDPOINT_TOKEN", "hunter-two")
    server, asked = scripted((500, {}, b"Bad header: Bearer hunter-two"))
    with pytest.raises(EndpointError, match=r"Bearer \*\*\*\.$"):
        server.ask("ASK {}")
    assert asked[0]["Authorization"] == "Bearer hunter-two"


def test_a_password_is_sent_when_asked_for(scripted, monkeypatch):
    monkeypatch.setenv("KG_ENDPOINT_USER", "lab")
    monkeypatch.setenv("KG_ENDPOINT_PASSWORD", "secret")
    server, asked = scripted((401, {"WWW-Authenticate": 'Basic realm="kg"'}, b""), YES)
    assert server.ask("ASK {}")
    assert [each["Authorization"] for each in asked[:2]] == [None, "Basic bGFiOnNlY3JldA=="]


def test_a_digest_login_is_chosen_among_several_schemes(scripted, monkeypatch):
    monkeypatch.setenv("KG_ENDPOINT_USER", "lab")
    monkeypatch.setenv("KG_ENDPOINT_PASSWORD", "secret")
    offered = 'Negotiate, Digest realm="a, b", nonce="n1", qop="auth", Basic realm="kg"'
    server, asked = scripted((401, {"WWW-Authenticate": offered}, b""), YES)
    assert server.ask("ASK {}")
    assert asked[1]["Authorization"].startswith('Digest username="lab", realm="a, b", nonce="n1", uri="/query"')


def test_a_faulty_update_is_sent_once(scripted):
    server, asked = scripted((204, {}, b""), (500, {}, b"No such graph"))
    with pytest.raises(EndpointError, match="status 500: No such graph"):
        server.client.update("DROP GRAPH <urn:a>")
    assert len(asked) == 1 + 1


def test_a_login_in_the_url_is_refused_and_not_shown():
    with pytest.raises(InvalidArgumentError) as refused:
        client.Client("http://lab:hunter-two@127.0.0.1/query")
    assert "hunter" not in str(refused.value)


def test_a_closed_port_is_one_line(cli, monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE", 0)
    url = f"http://127.0.0.1:{free_port()}/query"
    ran = cli("sources", "--endpoint", url + "?key=hunter-two")
    assert (ran.code, ran.err) == (2, f"{url} failed 4 times: Connection refused.\n")
