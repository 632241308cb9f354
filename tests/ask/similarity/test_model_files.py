import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import kg

HOW = "`hf download Xenova/all-MiniLM-L6-v2 tokenizer.json onnx/model.onnx --local-dir FOLDER`"


@pytest.fixture
def hub(model, tmp_path, monkeypatch):
    """Serves the tiny model as `pets/tiny`, and gives the paths that were asked for."""
    constants = pytest.importorskip("huggingface_hub.constants")
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            file = model / self.path.removeprefix("/pets/tiny/resolve/main/").lstrip("/")
            content = file.read_bytes() if file.is_file() else b""
            is_known = self.path.startswith("/pets/tiny/")
            self.send_response(200 if content else 404 if is_known else 401)
            if not content:
                self.send_header("X-Error-Code", "EntryNotFound" if is_known else "RepoNotFound")
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", f'"{len(content)}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            """Keeps standard error for the command."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub-cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        yield asked
        server.shutdown()


def cause(graph, model=None):
    with pytest.raises(kg.EmbeddingModelError) as refused:
        graph.idea("cats", embedding_model=model)
    assert HOW in str(refused.value)
    return str(refused.value).partition("cannot be used: ")[2].partition(". Name an ONNX")[0]


def test_a_model_on_the_hub_is_downloaded_once(pets, hub):
    assert pets.idea("birds", embedding_model="pets/tiny")[0].title == "Delta"
    hub.clear()
    assert (pets.idea("cats", embedding_model="pets/tiny")[0].title, hub) == ("Alpha", [])


def test_a_wrong_name_says_how_to_get_a_model(pets, hub):
    assert cause(pets, "pets/absent").endswith("the Hub has no such model or does not give it out (HTTP 401)")
    assert cause(pets, "pets/tiny/onnx/other.onnx") == "it has no onnx/other.onnx"


def test_offline_the_hub_is_not_asked(pets, hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert (cause(pets, "pets/tiny"), hub) == ("it is not downloaded yet, and HF_HUB_OFFLINE is set", [])


@pytest.mark.parametrize("name", ["./absent", "absent", "/absent/model", "../absent"])
def test_a_folder_that_is_not_there_is_not_sought_on_the_hub(pets, hub, name):
    assert (cause(pets, name), hub) == ("there is no such folder, and a name on the Hub is OWNER/MODEL", [])


def test_a_folder_says_what_it_lacks(pets, model):
    (model / "tokenizer.json").unlink()
    assert cause(pets) == "it has no tokenizer.json"
    shutil.rmtree(model / "onnx")
    assert cause(pets) == "it has no onnx/model.onnx or model.onnx"


@pytest.mark.parametrize("file", ["onnx/model.onnx", "tokenizer.json", "1_Pooling/config.json"])
def test_a_broken_file_ends_the_command_with_one_line(pets, model, cli, file):
    (model / file).parent.mkdir(exist_ok=True)
    (model / file).write_text("version 1 of a pointer to a large file")
    ran = cli("idea", "cats")
    assert (ran.code, ran.out, len(ran.err.splitlines()), HOW in ran.err) == (2, "", 1, True)


def test_a_classifier_is_no_embedding_model(pets, make_model):
    assert cause(pets, make_model("classifier", output="logits")) == "it gives logits, not embeddings"


def test_the_option_wins_over_the_variable_and_may_name_one_file(pets, model, cli, monkeypatch):
    monkeypatch.setenv("KG_EMBEDDING_MODEL", "absent")
    assert (
        cli("idea", "birds", "--embedding-model", model / "onnx/model.onnx", "-f", "json").rows[0]["title"] == "Delta"
    )


def test_a_model_that_asks_for_its_first_token_gets_that(pets, model):
    (model / "1_Pooling").mkdir()
    (model / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    assert {row.similarity for row in pets.idea("cats")} == {0}


def test_without_the_extra_kg_starts_and_names_it(graph, add_papers):
    add_papers(Alpha="cats")
    script = (
        "import sys; sys.modules.update(numpy=None, onnxruntime=None, tokenizers=None); import kg.cli as c; c.main()"
    )
    ran = subprocess.run([sys.executable, "-c", script, "idea", "cats"], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (
        2,
        "Ranking by meaning needs numpy, onnxruntime, tokenizers: install results-kg with its extra `embeddings`.\n",
    )


def test_the_runtimes_telemetry_is_switched_off(pets, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    pets.idea("cats")
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
