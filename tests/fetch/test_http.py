import signal
import socket
import threading
from contextlib import suppress
from dataclasses import replace

import pytest

from kg.fetch.http import BrokenReplyError, NetworkFault, NoReplyError, Policy, send

POLICY = Policy(attempts=3, first_wait=1, longest_wait=20, connect_seconds=30, read_seconds=30)


def test_a_long_wait_is_cut_short_and_the_last_refusal_is_the_reply(server, waits):
    url = server.on("/a", (429, b"", {"Retry-After": 3600}), (503, b"busy"))
    assert send(url, {}, None, POLICY).body == b"busy"
    assert waits == [20, 2]


def test_only_the_policys_statuses_are_retried(server):
    assert send(server.on("/a", (413, b"", {"Retry-After": 1})), {}, None, POLICY).status == 413
    assert len(server.paths) == 1


def test_a_check_can_ask_for_a_retry(server):
    def check(reply):
        if reply.body != b"whole":
            raise BrokenReplyError("it is half")

    assert send(server.on("/a", (200, b"wh"), (200, b"whole")), {}, None, POLICY, check).body == b"whole"
    with pytest.raises(NoReplyError, match=r"^it is half$"):
        send(server.on("/a", (200, b"wh")), {}, None, POLICY, check)


def test_headers_that_trickle_end_at_the_time_limit(server):
    def trickle(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nX: ")
        while not threading.Event().wait(0.01):
            handler.wfile.write(b"a")

    with pytest.raises(NoReplyError) as raised:
        send(server.on("/a", trickle), {}, None, POLICY, begin=lambda: 0.1)
    assert raised.value.failure is NetworkFault.TOO_SLOW


def test_a_proxy_can_be_left_out(server, other_server, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", other_server.url)
    assert send(server.on("/a", (200, b"own")), {}, None, replace(POLICY, uses_proxy=False)).body == b"own"


def test_a_server_that_hangs_up_raises_no_sigpipe(server):
    def write_to_a_closed_socket(reply):
        near, far = socket.socketpair()
        far.close()
        with near, suppress(BrokenPipeError):
            near.send(b"a")

    caught = []
    before = signal.signal(signal.SIGPIPE, lambda *_: caught.append(True))
    try:
        send(server.on("/a", (200,)), {}, None, POLICY, write_to_a_closed_socket)
    finally:
        signal.signal(signal.SIGPIPE, before)
    assert caught == []
