"""The model that a run names, kept apart from other models where its name does not identify it."""

import re

from kg.extract.harnesses.fields import digest
from kg.extract.harnesses.vocabulary import is_listed, words_in
from kg.read.document import Document
from kg.records import Notice

_HUB_CACHE = re.compile(r"models--([\w.-]{1,96}?)--([\w.-]{1,96})/snapshots/[0-9a-f]{7,40}/?$")
_HUB_ID = re.compile(r"(?:(\w[\w.-]*)/)?\w[^/\\]*")


def _says_nothing(path: str) -> bool:
    """As `./output/checkpoint-500`, which is another model on every machine."""
    return all(is_listed("any folder", word) for word in words_in(path))


def _is_folder(text: str) -> bool:
    found = _HUB_ID.fullmatch(text)
    return not found or bool(found[1] and words_in(found[1]) and _says_nothing(found[1]))


def identified(written: str, document: Document) -> tuple[str, list[Notice]]:
    """The method's name, and what the user should know about it."""
    if found := _HUB_CACHE.search(written):
        return f"{found[1]}/{found[2]}", []
    if _says_nothing(written):
        method = f"{written or 'Unnamed model'} (run {digest(document.content)})"
        cause = f"'{written}' could be any model" if written else "the run does not name its model"
    elif _is_folder(written):
        method, cause = f"{written.rstrip('/')} (local)", "the model is a local folder"
    else:
        return written, []
    return method, [Notice(f"{cause}, so it is kept apart as '{method}'; `kg merge` can say which model it is")]
