"""A method's name, as it is left when citations, medals, marks and settings are taken out of its cell."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from kg.extract.notices import quoted
from kg.extract.paper_ids import paper_named
from kg.extract.tables.conditions import Settings, take_settings
from kg.extract.tables.footnotes import take_mark
from kg.extract.tables.labels import is_proper_name, looks_like_method
from kg.extract.tables.runners import take_runner
from kg.extract.tables.spreads import without_spread
from kg.extract.tables.values import SIZE
from kg.extract.tables.words import BRACKETS, is_a, listed, tidy
from kg.names import method_name
from kg.names.spelling import CACHE_SIZE
from kg.read.table import Cell
from kg.records import Doubt, PaperRecord, Role, RunBy

_LONGEST = 500
_PICTURES = re.compile("[\ufe0f\u200d\ufeff\U0001f000-\U0001faff⭐✨]|^[°∙•◦○●] ?(?=\\w)")
_CITATION = re.compile(
    r" ?[(\[](?:[A-Z][^()\[\]]{0,80}[ ,;](?:19|20)[0-9]{2}[a-z]?|[0-9]{1,3}(?:, ?[0-9]{1,3})*(?=\]))[)\]]"
)
CITES = re.compile(r"et al|[(\[ ](?:19|20)[0-9]{2}[a-z]?[)\]]|\[[0-9, ]+\]")
_CITED_BEFORE = re.compile(
    r"(?:[a-z]{2,30}(?:19|20)[0-9]{2}[a-z]{0,30}"
    r"|[A-Z][\w-]{1,30} (?:et al\.?|(?:and|&) [A-Z][\w-]{1,30}),? ?(?:\(?[0-9]{4}[a-z]?\)?)?)"
    r" ?(?: [-–—]|:) (?=[\w(])"
)
_SQUARE_BRACKETS = re.compile(r"(?<=\S) ?\[(\w[\w ]{1,14})\]")
_OURS = re.compile(
    r" ?[(\[](?:ours?(?: (?:method|model|approach|work))?|proposed(?: method)?|this (?:work|paper|model))[)\]]",
    re.IGNORECASE,
)
# What a lost citation leaves, and words that are no part of the name.
_LEFT_OVER = re.compile(r"(?<=\S) ?(?:\[ ?\]|\( ?%?\))|(?<=\w)(?: ?[(\[]| -| ?\([Bb]aseline\))$")
# After a surname, or after a model that changes as ChatGPT does, a year says which one it is.
_YEAR_AFTER_INITIALS = re.compile(r"^([A-Z][A-Za-z-]*[A-Z][a-z]*)(?<!GPT) ?\((?:19|20)[0-9]{2}\)$")
_UNNAMED_METHOD = "This work"
NO_METHOD = Doubt("Nothing names the method.", Role.METHOD, is_unnamed=True)
_THE_OWN = re.compile(
    r"(?:(?:the )?(?:our )?proposed|ours?|this (?:work|paper|model)|full(?= model| method|$))"
    r"(?: (?:full |final )?(?:method|model|approach|system|framework|network|results?))?(?![a-z])",
    re.IGNORECASE,
)
_REMOVAL = re.compile(r"(?<!\w)(?:w/|[Ww]ith(?:out)? )| [-−–+] ")
_OURS_INSIDE = re.compile(r"\b(?:[Oo]urs|OURS)\b")
CHANGE = re.compile(r"[(\[]?(?:[+↳└]|w/|w\.o?\.? |[-−–] ?[^\W\d]|[Ww]ith(?:out)? )")
_IN_PAPER = re.compile(r"(.+?) (?:model in|in(?= .{14})) \\?['\"“](.+?)\\?['\"”]")
_HUB_ID = re.compile(r"[\w.-]+/([\w.]+-[\w.-]+)")
_PAPER_LINK = re.compile(r"arxiv\.org|doi\.org|aclanthology|aclweb|openreview|proceedings|openaccess|papers\.n|\.pdf$")
_CODE_LINK = re.compile(r"https?://(?:www\.)?(?:github|gitlab|bitbucket)\.(?:com|org)/[^/]+/[^/]+(?:/tree/.*|/)?")


@dataclass(frozen=True, slots=True)
class CleanName:
    name: str
    settings: Settings = ()
    mark: str | None = None
    is_own: bool = False
    paper: PaperRecord | None = None
    is_new: bool = False
    """The document is where it comes from, unlike "BERT (ours)", which is only the authors' run of another's."""
    doubts: tuple[Doubt, ...] = ()
    run_by: RunBy | None = None
    """By a remark such as "(reproduced)"."""
    tail: str = ""
    """A year or the like, which is part of the name only where it tells two rows apart."""


@dataclass(frozen=True, slots=True)
class OwnMethod:
    name: str | None = None
    is_sure: bool = True
    is_own: bool = True
    """False for a name that only stands in for one table's method."""


def is_cited(cell: Cell) -> bool:
    return bool(cell.citations) or bool(CITES.search(cell.text[:100]) or _CITED_BEFORE.match(cell.text))


@cache
def _venue() -> re.Pattern[str]:
    """Such as "(CVPR'21)" and ", AAAI 2020"."""
    venue, year = f"(?:{'|'.join(listed('venue'))})", "[ '’-]{0,2}(?:20)?[012][0-9]"
    named = rf"(?:{venue}{year}|(?:20|['’])[012][0-9] ?{venue})"
    return re.compile(rf"(?<=\S)(?: ?[(\[]{named}[)\]]|,? {named}$)")


@lru_cache(CACHE_SIZE)
def clean_name(written: str) -> CleanName:
    text = " ".join(_PICTURES.sub("", written[:_LONGEST]).split())
    paper = None
    for remark in listed("remark on a name"):
        text = text.removesuffix(f" {remark}")
    text = _SQUARE_BRACKETS.sub(lambda found: "" if is_a("link word", found[1]) else found[0], text)
    if found := _CITED_BEFORE.match(text):
        text = text[found.end() :]
    if found := _IN_PAPER.fullmatch(text):
        text, paper = found[1], PaperRecord(title=found[2])
    if (found := _CITATION.match(text)) and text[found.end() :].startswith(" (") and not found[0][1].isdigit():
        # The citation is all the name there is, before a remark.
        text = found[0][1:-1] + text[found.end() :]
    text = (
        _CITATION.sub("", text)
        if not re.search(r"et al\.? ?[(\[]", text) or re.search(r"\([A-Z][^()]*et al", text)
        else text
    )
    text, run_by = take_runner(_venue().sub("", text))
    text, mark = take_mark(text or written)
    whole, text = text, _YEAR_AFTER_INITIALS.sub(r"\1", _LEFT_OVER.sub("", without_spread(text)))
    tail = whole.removeprefix(text).rstrip("([] ") if whole.startswith(text) else ""
    bare = _OURS.sub("", text)
    rest, settings = take_settings(bare)
    # "Zero-shot CoT" is all the name there is, and "Auto-CoT" is one word.
    is_detached = re.search(r"\w-CoT|CoT-\w", bare) is None and any(map(str.isalpha, rest))
    name = tidy(rest).rstrip("+ ") if settings and is_detached else bare
    return CleanName(
        name or text, settings if is_detached or not rest else (), mark, bare != text, paper, run_by=run_by, tail=tail
    )


@lru_cache(CACHE_SIZE)
def full_name(labels: tuple[str, ...], variants: tuple[str, ...], own: OwnMethod) -> CleanName:
    """From a score's labels for the method and its variant. "Ours", or no label at all, is the document's own."""
    parts = [clean_name(part) for label in labels for part in label.split("\t")]
    name = _without_owner(" ".join(part.name for part in parts), own)
    is_marked = any(part.is_own for part in parts)
    is_named = bool(own.name) and _holds(" ".join([name, *variants]), own.name or "")
    is_implied = not name or CHANGE.match(name) is not None
    stands_for_own = _THE_OWN.match(name)
    if is_implied and not is_named:
        name = f"{own.name or _UNNAMED_METHOD} {name}".strip()
    elif stands_for_own and own.name:
        rest = name[stands_for_own.end() :]
        # A guess keeps the table's word, which ties the name to its paper.
        guessed = own.name + rest if own.is_sure else f"{own.name} ({name})"
        name = _unwrapped(tidy(rest)) if is_named and _holds(rest, own.name) else guessed
    elif own.name and not is_named and (inside := _OURS_INSIDE.search(name)):
        name, is_named = name[: inside.start()] + own.name + name[inside.end() :], True
    is_size = any(_is_size_of(own.name, each, is_marked) for each in (name, *variants) if own.name and each)
    is_own = is_marked or stands_for_own is not None or (own.is_own and (is_named or is_size or is_implied))
    is_new = is_own and (
        is_named or is_size or (bool(own.name) and not is_marked) or (is_marked and _is_distinctive(name))
    )
    if is_marked and not is_new:
        name += " (ours)"
    changes = [variant for variant in variants if CHANGE.match(variant)]
    others = ", ".join(variant for variant in variants if variant not in changes)
    name = " ".join(filter(None, [name, f"({others})" if name and others else others, *changes]))
    is_guess = (is_implied or stands_for_own) and not is_named and not (own.name and own.is_sure)
    doubt = Doubt(f"The method {quoted(own.name)} is a guess.", Role.METHOD) if own.name else NO_METHOD
    return CleanName(
        name,
        tuple(pair for part in parts for pair in part.settings),
        next((part.mark for part in reversed(parts) if part.mark or not SIZE.fullmatch(part.name)), None),
        is_own,
        next((part.paper for part in parts if part.paper), None),
        is_new and not variants and not _REMOVAL.search(name),
        (doubt,) if is_guess and (is_implied or own.name) else (),
        next((part.run_by for part in parts if part.run_by), None),
        "".join(part.tail for part in parts),
    )


def _without_owner(name: str, own: OwnMethod) -> str:
    """Other documents print a page's own "lab/Wren-7B" as "Wren-7B"."""
    found = _HUB_ID.fullmatch(name)
    return found[1] if found and own.name and found[1].lower().startswith(own.name.lower()) else name


def _unwrapped(text: str) -> str:
    return text[1:-1] if BRACKETS.fullmatch(text) else text


def _holds(text: str, name: str) -> bool:
    """With any separators, and perhaps with a size's letter after its number, but not in another version."""
    spelt = r"[\W_]?".join(map(re.escape, re.findall(r"[^\W\d_]+|[0-9]+|[+*#]", name))) or re.escape(name)
    end = r"(?![0-9]+(?![0-9.]*[BM]\b)|\.[0-9]|[a-z]{2})" if name[-1:].isdigit() else "(?![a-z])"
    return re.search(rf"(?<![^\W_]){spelt}{end}", text, re.IGNORECASE if len(name) > 4 else 0) is not None


def _is_size_of(own: str, name: str, is_marked: bool) -> bool:
    """As "Swin-T" is of "Swin Transformer", "Wren-S (ours)" of "Wren Net", and "Wren-3B" of "Wren-7B"."""
    family, first = method_name(name).family, own.split()[0]
    is_short_for_it = is_marked and not looks_like_method(first) and _holds(name, first)
    meant = method_name(own)
    return is_short_for_it or (family is not None and family.key == (meant.family or meant.name).key)


def _is_distinctive(name: str) -> bool:
    return is_proper_name(name) and not looks_like_method(name) and not method_name(name).is_local


def paper_among(links: tuple[str, ...], title: str | None = None) -> PaperRecord | None:
    link = next((link for link in links if _PAPER_LINK.search(link)), None)
    if link is None:
        return None
    named = paper_named(link)
    return PaperRecord(title=title, arxiv_id=named.arxiv_id, doi=named.doi, url=named.url) if not named.title else None


def code_among(links: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(link for link in links if _CODE_LINK.fullmatch(link)))
