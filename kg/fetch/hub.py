"""A model's card and `.eval_results` on the Hugging Face Hub.

huggingface_hub gives the addresses, the user's token and the offline switch. The bytes come through `download`,
because its own downloads take no limit on size or total time, and fill the user's cache.
"""

import json
import os
import re
from urllib.parse import quote

from kg.errors import DocumentError
from kg.fetch.urls import Fetched, StatusError

SCHEME = "hf:"
LARGEST_FILE = 32 << 20
MOST_FILES = 500
_CARD = "README.md"
_REPOSITORY = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_RESULTS_FILE = re.compile(r"\.eval_results/(?:[^/.][^/]*/)*[^/]+\.ya?ml")
_CAUSES = {
    "RevisionNotFound": "the model has no such revision",
    "GatedRepo": "the model is gated: ask for access on its page, and log in with `hf auth login` or set HF_TOKEN",
}
_MISSING = "the Hub has no such model, or it is private: for a private one, log in with `hf auth login` or set HF_TOKEN"


def _repository_and_revision(text: str) -> tuple[str, str]:
    repository, _, revision = text[len(SCHEME) :].strip().partition("@")
    return repository.strip("/"), revision


def location_of(text: str) -> str:
    return f"{SCHEME}/{_repository_and_revision(text)[0]}"


def _commit_and_files(description: bytes) -> tuple[str, list[str]]:
    try:
        model = json.loads(description)
        commit, names = model["sha"], [each["rfilename"] for each in model["siblings"]]
        wanted = [name for name in names if name == _CARD or _RESULTS_FILE.fullmatch(name)]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise DocumentError("the answer is not the Hub's description of a model: check HF_ENDPOINT") from None
    if not wanted:
        raise DocumentError("the model has no card and no .eval_results")
    if len(wanted) > MOST_FILES:
        raise DocumentError(f"too many files in .eval_results: the limit is {MOST_FILES}")
    return str(commit), sorted(wanted, key=lambda name: (name != _CARD, name))


def _files(repository: str, revision: str) -> dict[str, bytes]:
    try:
        from huggingface_hub import constants, get_token, hf_hub_url
    except ImportError:
        raise DocumentError("hf: needs huggingface_hub: install results-kg with its extra `hub`") from None
    from kg.fetch.download import download

    if constants.HF_HUB_OFFLINE:
        raise DocumentError("HF_HUB_OFFLINE is set, so the Hub is not asked")
    endpoint = (os.environ.get("HF_ENDPOINT") or constants.ENDPOINT).rstrip("/")
    token = None if constants.HF_HUB_DISABLE_IMPLICIT_TOKEN else get_token()

    def get(url: str) -> bytes:
        return download(url, authorization=f"Bearer {token}" if token else None, largest=LARGEST_FILE).body

    at_revision = f"/revision/{quote(revision, safe='')}" if revision else ""
    commit, names = _commit_and_files(get(f"{endpoint}/api/models/{repository}{at_revision}"))
    # By commit, so that a push in between cannot mix two revisions.
    return {name: get(hf_hub_url(repository, name, revision=commit, endpoint=endpoint)) for name in names}


def _cause(error: StatusError) -> str:
    code = error.headers.get("X-Error-Code", "")
    if error.headers.get("X-Error-Message", "").startswith("Invalid credentials"):
        return "the Hub does not accept the token: log in again with `hf auth login`, or check HF_TOKEN"
    return _CAUSES.get(code) or (_MISSING if error.status == 401 or code == "RepoNotFound" else error.cause)


def fetch(text: str) -> list[Fetched]:
    repository, revision = _repository_and_revision(text)
    try:
        if not _REPOSITORY.fullmatch(repository):
            raise ValueError(repository)
        files = _files(repository, revision)
    except StatusError as error:
        raise DocumentError(_cause(error)) from None
    except ValueError:  # huggingface_hub has further rules for a name.
        raise DocumentError("not a model's name: write hf:OWNER/MODEL or hf:OWNER/MODEL@REVISION") from None

    def card_of(name: str) -> dict[str, bytes]:
        return {"../" * name.count("/") + _CARD: files[_CARD]} if name != _CARD and _CARD in files else {}

    return [Fetched(f"{location_of(text)}/{name}", content, card_of(name)) for name, content in files.items()]
