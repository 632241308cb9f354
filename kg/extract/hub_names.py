"""The model that a hub's folders name, and the words of `ontology/hub_words.tsv`."""

import hashlib
import re
from functools import cache

from kg.names import plain_key
from kg.names.registry import spellings_of
from kg.read.document import Document
from kg.records import Notice

_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_NUMBERED = re.compile(r"v?[0-9][0-9._-]{0,20}")
_OWNER_AND_NAME = re.compile(r"models--(.+?)--(.+)|(.+?)__(.+)")


@cache
def _words(role: str) -> frozenset[str]:
    return frozenset(map(plain_key, spellings_of(role, "hub_words")))


def has_role(text: str, role: str) -> bool:
    return plain_key(text) in _words(role)


def is_revision(folder: str) -> bool:
    return bool(_COMMIT.fullmatch(folder) or _NUMBERED.fullmatch(folder)) or has_role(folder, "no revision")


def model_in_folders(folders: tuple[str, ...]) -> str | None:
    """Reads `name`, `owner__name/REVISION` and the hub cache's `models--owner--name/snapshots/REVISION`."""
    if folders and is_revision(folders[-1]):
        folders = folders[:-2] if folders[-2:-1] == ("snapshots",) else folders[:-1]
    if not folders or has_role(folders[-1], "no model"):
        return None
    found = _OWNER_AND_NAME.fullmatch(folders[-1])
    return "/".join(filter(None, found.groups())) if found else folders[-1]


def unnamed_model(document: Document) -> tuple[str, Notice]:
    """A name that no other file's model shares, and what to tell the user."""
    name = f"Unnamed model (#{hashlib.sha256(document.content).hexdigest()[:6]}x)"
    return name, Notice(f"neither the file nor its folders name the model: it is kept as '{name}'")
