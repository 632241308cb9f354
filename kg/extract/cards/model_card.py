"""Hugging Face model cards: the `model-index` and `base_model` of their front matter, or such a block alone."""

import re
from dataclasses import replace

from kg.errors import DocumentError
from kg.extract.cards.body import passed_over, read_body
from kg.extract.cards.datasets import name_at
from kg.extract.cards.model_index import ModelReader
from kg.extract.cards.sources import model_in_source
from kg.extract.cards.values import Account
from kg.extract.hub_names import has_role, model_in_folders, unnamed_model
from kg.names import plain_key
from kg.read.data import head, load_yaml
from kg.read.document import Document
from kg.records import Extraction, MethodRecord, Notice, ResultRecord

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---+|\.\.\.)[ \t]*$", re.MULTILINE)
_INDEX = re.compile(r"""^["']?model[-_]index["']? ?:""", re.MULTILINE)
_BASE_MODEL = re.compile(r"^base_model ?:", re.MULTILINE)
_FIRST_LINE = re.compile(r"^(?!#)[ \t]*\S.*", re.MULTILINE)
_KEY = re.compile(r"""["']?[a-z][\w-]*["']? ?:(?: .*)?""")


def recognises(document: Document) -> bool:
    start = head(document)
    if _OPENING.match(start):
        block, body, _ = _parts(document.text or "")
        # Training recipes have a base model too, but no text below.
        return bool(_INDEX.search(block) or (_BASE_MODEL.search(block) and body is not None))
    first = _FIRST_LINE.search(start)
    return bool(first and _KEY.fullmatch(first[0]) and _INDEX.search(start) and "\n```" not in start)


def _parts(text: str) -> tuple[str, str | None, int]:
    """The YAML, the body if a closing line sets one off, and the number of the YAML's first line."""
    opening = _OPENING.match(text)
    start = opening.end() if opening else 0
    closing = _CLOSING.search(text, start)
    block = text[start : closing.start() if closing else None]
    return block, text[closing.end() :] if closing else None, text.count("\n", 0, start) + 1


def extract(document: Document) -> Extraction:
    block, body, first_line = _parts(document.text or "")
    card = load_yaml(block, first_line)
    if not isinstance(card, dict):
        raise DocumentError("the card's YAML is not a mapping", f"line {first_line}")
    found = _read_front_matter(card, document)
    if found.results:
        below = passed_over(body or "", "the front matter holds its results")
    elif "generated_from_trainer" in str(card.get("tags")) and _INDEX.search(block):
        below = passed_over(body or "", "a trainer wrote them, as its log")
    else:
        below = read_body(document, body) if body else Extraction()
    is_empty = not (found.results or below.results)
    return replace(
        found,
        results=found.results or below.results,
        tables=below.tables,
        notices=(*found.notices, *below.notices, *([Notice("the card gives no result")] if is_empty else [])),
        context=(*found.context, *below.context),
    )


def _read_front_matter(card: dict[str, object], document: Document) -> Extraction:
    account = Account()
    key = "model-index" if "model-index" in card else "model_index"
    models = account.mappings(card.get(key), key) or [({}, key)]
    in_folders = model_in_folders(document.folders)
    methods: list[MethodRecord] = []
    results: list[ResultRecord] = []
    notices: dict[Notice, None] = {}
    for model, place in models:
        blocks = account.mappings(model.get("results"), f"{place}.results")
        written = name_at(model, "name") or name_at(card, "model_name")
        linked = [name for each, _ in blocks if (name := model_in_source(each.get("source")))]
        name = _full_name(written, in_folders, linked)
        if name is None:
            name, notice = unnamed_model(document)
            notices[notice] = None
        elif written is None:
            notices[Notice(f"the model's name '{name}' is taken from the folder")] = None
        methods.append(MethodRecord(name, derived_from=_base_models(card)))
        results += ModelReader(methods[-1], written or name, document.hints, account).read(blocks)
    return Extraction(
        title=f"Model card of {methods[0].name}",
        results=tuple(results),
        methods=tuple(dict.fromkeys(methods)),
        notices=(*notices, *account.notices()),
        context=tuple({method.name for method in methods if method.name == in_folders}),
    )


def _full_name(written: str | None, in_folders: str | None, linked: list[str]) -> str | None:
    """A card names its model without the owner, whom other formats include. A trainer names it "results"."""
    if written is None:
        return in_folders
    hub_ids = [name for name in (in_folders, *linked) if name and "/" in name]
    if has_role(written, "no model"):
        return in_folders
    return next((name for name in hub_ids if plain_key(name.partition("/")[2]) == plain_key(written)), written)


def _base_models(card: dict[str, object]) -> tuple[str, ...]:
    given = card.get("base_model")
    names = (name_at({"name": each}, "name") for each in (given if isinstance(given, list) else [given]))
    # A trainer writes the path of a local checkpoint here, which names no model.
    return tuple(dict.fromkeys(name for name in names if name and not name.startswith(("/", ".", "~"))))
