"""The model of an MTEB result file, which the file itself seldom names."""

from dataclasses import dataclass
from decimal import Decimal

from kg.errors import DocumentError
from kg.extract.cells import is_missing
from kg.extract.hub_names import has_role, is_revision, model_in_folders, unnamed_model
from kg.extract.notices import quoted
from kg.read.data import load_json
from kg.read.document import Document
from kg.read.text import decode
from kg.records import MethodRecord, Notice

_COMPANION = "model_meta.json"


@dataclass(frozen=True, slots=True)
class Model:
    method: MethodRecord
    revision: str | None
    context: tuple[str, ...]
    notices: tuple[Notice, ...]


def text_at(data: object, key: str) -> str | None:
    """A mapping's scalar as text. None where it is absent, empty, marked as missing or of another type."""
    value = data.get(key) if isinstance(data, dict) else None
    text = str(value).strip() if isinstance(value, str | int | Decimal) and not isinstance(value, bool) else ""
    return text if text and not is_missing(text) else None


def identify(document: Document, data: object) -> Model:
    notices = []
    try:
        meta = load_json(decode(document.consult(_COMPANION) or b"{}") or "")
    except DocumentError as error:
        meta = None
        notices.append(Notice(f"{_COMPANION} is not used: {error}"))
    nearest = document.folders[-1] if document.folders else ""
    in_folder = nearest if is_revision(nearest) else None
    revision = text_at(meta, "revision")
    context = [in_folder] if in_folder and not revision else []
    name = text_at(meta, "name") or text_at(data, "model_name")
    if name is None or has_role(name, "no model"):
        name = model_in_folders(document.folders)
        context += [name] if name else []
        if name and not in_folder:
            notices.append(Notice(f"the model's name {quoted(name)} is taken from the folder"))
    if name is None:
        name, notice = unnamed_model(document)
        notices.append(notice)
    base = text_at(meta, "adapted_from")
    method = MethodRecord(name, derived_from=(base,) if base else ())
    return Model(method, revision or in_folder, tuple(context), tuple(notices))
