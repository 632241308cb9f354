import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from kg.extract.llm import server

OVERVIEW = {
    "topic": ["Language", "Question answering"],
    "summary": "A reader with a gated memory.",
    "problem": "Readers forget.",
    "approach": "It stacks 99 gates.",
    "introduces": [{"name": "lantern", "kind": "method"}],
    "builds_on": [{"name": "BERT-base", "kind": "method"}, {"name": "Made-up Net", "kind": "method"}],
}
EFFECT = {"intervention": "remove the gate", "before": "81.4", "after": "77.9", "verdict": "hurt"}
FINDINGS = {
    "findings": [
        {"kind": "key_result", "text": "It scores 81.4.", "quotation": "reaches an accuracy of 81.4 on BoolQ"},
        {"kind": "effect", "text": "The gate matters.", "quotation": "accuracy from 81.4 to 77.9", "effect": EFFECT},
        {"kind": "key_result", "text": "It scores 91.4.", "quotation": "reaches an accuracy of 81.4 on BoolQ"},
        {"kind": "surprise", "text": "It can sing.", "quotation": "Lantern sings in four languages."},
    ],
    "datasets": ["BoolQ", "SQuAD"],
}


def as_asked(request):
    is_overview = request["response_format"]["json_schema"]["name"] == "overview"
    return json.dumps(OVERVIEW if is_overview else FINDINGS)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.calls.append((self.path, self.headers["Authorization"]))
        answer = self.server.answer(request)
        if isinstance(answer, str):
            answer = 200, json.dumps({"choices": [{"message": {"content": answer}}]})
        if answer:
            self.send_response(answer[0])
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(answer[1].encode())

    def log_message(self, *arguments):
        """The tests read standard error."""


@pytest.fixture
def chat(monkeypatch):
    """A server whose `answer` gives the model's text, a status with a body, or None to hang up."""
    for name in ("KG_MODEL_API_KEY", "OPENAI_API_KEY", "KG_MODEL_TIMEOUT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(server, "FIRST_WAIT", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.calls, running.answer, running.as_asked = [], [], as_asked, as_asked
        running.url = f"http://127.0.0.1:{running.server_port}/v1"
        running.flags = ("--model", "tiny", "--model-url", running.url)
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def paper(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("paper.tex"), tmp_path))
