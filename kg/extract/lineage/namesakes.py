"""The lineage that a name shows, where it is made from another model's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice

from kg.extract.lineage.labels import LONGEST_NAME, is_name
from kg.extract.lineage.sentences import is_coined, is_of_a_family, is_shared
from kg.extract.lineage.words import is_listed, listed
from kg.names import method_name
from kg.names.registry import words_of
from kg.names.usage import known_role, usage_key
from kg.records import Basis, DerivationKind, DerivationRecord, MethodRecord, Paragraph, ResultRecord, Role

_PART = re.compile(r"[-_ ](\w+)")
_CONTEXT = re.compile(r"(?:8|16|32|64|128|200|256)K")
_LATER_VERSION = re.compile(r"(.{3,}?)([- ]?[vV])([2-9])((?:-.+)?)")
_ADDED = r"(?: ?\+ ?| w/ | with |[-_ ])"
_WORD = re.compile(r"(?<![\w./-])[^\W\d_]\w{0,30}(?:[-.]\w{1,20}){0,7}(?![\w/(]|[-.]\w)")
_WITH_SIZE = re.compile(
    r"(?i)[a-z]+(?:[-_ ]?v?\d[\d.x]{0,5}[bm]?|[-_ ](?:[a-z]|base|large|small|tiny|x+l|(?:un)?cased)\b){1,4}"
)

Candidates = Iterator[tuple[str, DerivationKind]]


def _editions(name: str) -> Candidates:
    """What it would derive from, the nearest first: "Wren-Chat-7B" from "Wren-7B", and "WrenV2" from "Wren"."""
    for part in reversed(list(_PART.finditer(name))):
        before, after = name[: part.start()], name[part.end() :]
        if is_listed(part[1], "tuned"):
            yield from ((each, DerivationKind.FINE_TUNED_FROM) for each in (before + after, f"{before}-Base{after}"))
        elif is_listed(part[1], "distilled"):
            yield before, DerivationKind.DISTILLED_FROM
        elif is_listed(part[1], "repacked") or _CONTEXT.fullmatch(part[1]):
            yield before + after, DerivationKind.EXTENDS
    if name.endswith("++"):
        yield name[:-2], DerivationKind.EXTENDS
    if later := _LATER_VERSION.fullmatch(name):
        earlier = f"{later[1]}{later[2]}{int(later[3]) - 1}{later[4]}"
        yield earlier, DerivationKind.EXTENDS
        if later[3] == "2":
            yield later[1] + later[4], DerivationKind.EXTENDS


def _checkpoints(name: str) -> Candidates:
    """Rook, of "DistilRook", and "rook-large", of "rook-large-mnli"."""
    if tuned := re.fullmatch(r"(.+[-.](\w+))[-.](\w+)", name):
        is_sized = tuned[2].lower() in listed("edition") or re.fullmatch(r"\d+[bB]", tuned[2])
        if is_sized and known_role(usage_key(tuned[3])) is Role.BENCHMARK:
            yield tuned[1], DerivationKind.FINE_TUNED_FROM
            return
    for prefix in sorted(listed("distilled")):
        if name.lower().startswith(prefix):
            yield name[len(prefix) :].lstrip("-"), DerivationKind.DISTILLED_FROM


def _additions(name: str, title: str) -> Candidates:
    """Rook, of "Rook-CRF", "Fast-Rook", and "Rook + cache" in a paper on caches. Any other "+" is an ablation."""
    added = re.fullmatch(r"([^(+]*[^(+ ]) ?\+ ?([^\W\d]{4,})[^(+]*", name)
    if added and added[2].lower() in title.lower() and added[2].lower() not in listed("ends a noun"):
        yield added[1], DerivationKind.EXTENDS
    stem, _, last = name.rpartition("-")
    is_module = len(last) > 2 and last.isalpha() and is_coined(last) and not stem.endswith(" ")
    is_size = last.lower().endswith(tuple(listed("edition")))
    if is_module and not (is_size or is_listed(last, "successor", "too general")):
        yield stem, DerivationKind.EXTENDS
    prefixed = re.fullmatch(r"([A-Z][A-Za-z]*)-([A-Za-z]{2}[\w.-]+)", name)
    if prefixed and not is_listed(prefixed[1], "against"):
        yield prefixed[2], DerivationKind.EXTENDS


def _kinds_of_network(name: str) -> Candidates:
    """The Transformer, of "Sparse Transformer"."""
    found = re.fullmatch(r"[A-Z][A-Za-z]*[- ](\w+)|[a-z]{1,3}([A-Z]+)", name)
    if found and is_listed(found[1] or found[2], "family of networks") and not is_listed(name.split()[0], "edition"):
        yield found[1] or found[2], DerivationKind.EXTENDS


def _bracketed(name: str) -> Candidates:
    """As in "Wren (ResNet-50)", unless the bracket tells Wren's own size."""
    found = re.fullmatch(r"([^(]+) \(([^(),+]+)\)", name)
    if found and is_name(found[1]) and usage_key(found[1])[:3] not in usage_key(found[2]):
        yield found[2], DerivationKind.EXTENDS


@cache
def _inner_model() -> re.Pattern[str]:
    any_version, with_version = ("|".join(sorted(listed(role))) for role in ("in names", "in names, with a version"))
    model = rf"(?:{any_version})(?:[- ](?:base|large))?|(?:{with_version})-?[0-9](?:\.[0-9])?(?![0-9.])"
    return re.compile(rf"(?:[^(+ ]{{2,}}?(?:-| ?\+ ?)|[A-Z][a-z]{{2,}}(?=[A-Z]))((?i:{model}))(?![^\W_])")


def _inner_models(name: str) -> Candidates:
    """The open model in "Wren-Llama-3-8B", "Wren+BERT" or "SongBERT". The count of parameters is the whole's."""
    if (found := _inner_model().match(name)) and not is_listed(re.split(r"[-+ ]", name)[0], "against"):
        yield found[1], DerivationKind.EXTENDS


def _applications(name: str, own: str) -> Candidates:
    """Rook, of "Rook + Own", "Rook (Own)" or "Own-Rook"."""
    mine = re.escape(own)
    pattern = rf"(.+?){_ADDED}{mine}|([^(]+) \({mine}\)|{mine}\d?{_ADDED}([^(]*[^( ])(?: \(.*)?"
    if own in name and (found := re.fullmatch(pattern, name)):
        yield found[1] or found[2] or found[3], DerivationKind.EXTENDS


def _namesakes(own: str) -> Candidates:
    """Rook, of "FastRook", "Video-Rook" or "Rook-Plus"."""
    yield from ((own[each.end() :], DerivationKind.EXTENDS) for each in re.finditer(r"[- ]|(?<=[a-z])(?=[A-Z])", own))
    stem, _, last = own.replace(" ", "-").rpartition("-")
    if is_listed(last, "successor") or (last.islower() and last.isalpha() and not is_listed(last, "edition")):
        yield own[: len(stem)], DerivationKind.EXTENDS


def _is_well_known(stem: str) -> bool:
    """A family's name with its size, which needs no row to be a model's."""
    return _WITH_SIZE.fullmatch(stem) is not None and _opens_with_a_family(stem) and is_name(stem)


def is_well_known(name: str) -> bool:
    return usage_key(name).removesuffix("s") in words_of("model family", "table_words") or _is_well_known(name)


def _opens_with_a_family(stem: str) -> bool:
    first = re.match(r"[A-Za-z]*", stem)
    return first is not None and usage_key(first[0]) in words_of("model family", "table_words")


def _step(name: str, parent: str, kind: DerivationKind, locator: str) -> DerivationRecord:
    sentence = f"{name} is named after {parent}."
    return DerivationRecord(MethodRecord(name), MethodRecord(parent), kind, sentence, locator, Basis.INFERRED)


def in_names(results: Sequence[ResultRecord], own: str | None, title: str) -> Iterator[DerivationRecord]:
    """A name that is made from that of another method in the document's tables."""
    places = {each.method.name: each.locator for each in reversed(results)}
    meanings = {name: method_name(name) for name in places}
    rows = {method_name(stem).name.key: (stem, places[name]) for name in places if (stem := name.partition(" (")[0])}
    rows |= {each.name.key: (name, places[name]) for name, each in meanings.items()}
    keys = {each.family.key: (each.family.spelling, places[name]) for name, each in meanings.items() if each.family}
    keys |= rows

    def found(name: str, candidates: Candidates, among: dict[str, tuple[str, str]]) -> Iterator[DerivationRecord]:
        for stem, kind in candidates:
            is_class = is_listed(stem, "architecture") and not is_listed(stem, "family of networks")
            if is_name(stem) and not (is_class or len(stem) < 3) and (row := among.get(method_name(stem).name.key)):
                yield _step(name, row[0], kind, places.get(name, row[1]))

    for name in (name for name in reversed(places) if len(name) <= LONGEST_NAME and is_shared(name)):
        applied = [each for each in _applications(name, own) if each[0] != own] if own else []
        steps = chain(
            found(name, chain(() if "(" in name else _editions(name), _checkpoints(name), applied), keys),
            (
                _step(name, stem, kind, places[name])
                for stem, kind in chain(applied, _bracketed(name))
                if _is_well_known(stem)
            ),
            found(
                name, (each for each in chain(_additions(name, title), _kinds_of_network(name)) if each[0] != own), rows
            ),
            (_step(name, stem, kind, places[name]) for stem, kind in _inner_models(name)),
        )
        yield from islice(steps, 1)
    if own and len(own) <= LONGEST_NAME:
        known = (
            _step(own, stem, kind, "title")
            for stem, kind in _namesakes(own)
            if own in title
            and usage_key(stem) in words_of("model family", "table_words")
            and is_name(stem)
            and not is_listed(stem, "architecture")
        )
        yield from islice(chain(found(own, _namesakes(own), keys), known), 1)


def in_title(title: str, own: str) -> Iterator[DerivationRecord]:
    """As in "WrenBERT: A Singing BERT", and in "Singing with Sparse Transformers" of the Sparse Transformer."""
    for word in re.findall(r"[\w-]{4,30}", title):
        is_inside = word in own and not own.startswith(word) and usage_key(word) != usage_key(own)
        is_class = is_listed(word, "architecture") and not is_listed(word, "family of networks")
        if is_inside and is_of_a_family(word) and is_name(word) and not is_class:
            yield _step(own, word, DerivationKind.EXTENDS, "title")


def in_checkpoints(paragraphs: Iterable[Paragraph]) -> Iterator[DerivationRecord]:
    """A README names many models that none of its tables scores."""
    places: dict[str, tuple[str, str]] = {}
    for paragraph in paragraphs:
        for word in _WORD.findall(paragraph.text):
            places.setdefault(word.lower(), (word, paragraph.locator))
    for name, locator in places.values():
        for stem, kind in chain(_checkpoints(name), _editions(name) if "-" in name else ()):
            if stem.lower() in places and is_of_a_family(parent := places[stem.lower()][0]) and is_name(parent):
                yield _step(name, parent, kind, locator)
                break
