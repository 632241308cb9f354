"""The identity of a method, and the pairs of names that may be one method but that only a user can merge."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from kg.names import sizes
from kg.names.backbones import take_backbone
from kg.names.identity import MethodName, Name
from kg.names.owners_and_versions import split_owner, with_plain_versions, without_publisher
from kg.names.registry import aliases, index, items, rows, spellings_of, words_of
from kg.names.spelling import (
    CACHE_SIZE,
    Tokens,
    bare_key,
    fold,
    is_number,
    join,
    longest_prefix,
    tokens,
    without_markup,
)

# After "et al." the number is all that tells two papers apart.
_CITATION = re.compile(r"(?<!et al)(?<!et al\.)(?<!\s)\s*\[[0-9]{1,3}(?:, ?[0-9]{1,3})*\]$")
_COMPONENT = re.compile(r"(\+|(?<![a-z0-9])(?:w/o(?![a-z])|w/|with(?:out)?(?![a-z])))")
_DATE = re.compile(r"(?<![0-9])(20[0-9]{2})[-_.]([01][0-9])[-_.]([0-3][0-9])(?![0-9])")
_HYPHEN_POINT = re.compile(r"(?<![0-9.])([0-9])-([0-9])(?![0-9a-z]|\.[0-9]|[-_ ](?:shot|bit|step|way|layer|b\b))")
_GLUED_TO_SIZE = re.compile(r"(?<=[0-9]B)(?=[A-Z][a-z]{2})")
_SPACED_SIZE = re.compile(r"(?<=[0-9] )([0-9.]+) (B)\b")
# "Newt-9,5B" may have 9.5 billion parameters, or be the 5B of Newt-9.
_COMMA_IN_SIZE = re.compile(r"[0-9],[0-9]+[bm]\b", re.IGNORECASE)
# A spaced hyphen takes something away in an ablation, and is a plain separator before a size or a proper name.
_MINUS = re.compile(r" − | [-–] (?![0-9]|[A-Z][a-z]|(?i:tiny|small|base|medium|large|huge)\b)")
_UNDERSCORE_IN_SIZE = re.compile(r"(?<=-)([01])_([0-9]b)(?![a-z])")

# Tables round a model's 3.4B to 3B.
_ROUNDING = 0.12

_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_AUTHORS_WITHOUT_YEAR = re.compile(r"\S+ et al\.?(?: ?\[[0-9, ]+\])?")
_CHANGE = re.compile(r"[(\[]?\s*(?:[-+−–↳→]|w/|with(?:out)?\b|no\s)", re.IGNORECASE)

_PIECE = re.compile(
    r"\([^()]+,? (?:19|20)[0-9]{2}[a-z]?\)"  # a citation
    r"|[0-9]{4}-[0-9]{2}-[0-9]{2}|(?<![0-9.])[0-9]{4,8}(?![0-9A-Za-z.])"  # the date of a snapshot
    r"|[A-Za-z]+|[*†‡]"
)


@dataclass(frozen=True, slots=True)
class _Component:
    """One of the parts that "+", "with" and "without" divide a name into."""

    stem: str
    size: str | None = None

    @property
    def key(self) -> str:
        return f"{self.stem}-{self.size}" if self.stem and self.size else self.stem or self.size or ""


@lru_cache(CACHE_SIZE)
def method_name(text: str) -> MethodName:
    """What a method's name means.

    >>> method_name("Qwen/Qwen2.5-VL-7B").name.key
    'qwen2.5vl-7b'
    """
    spelling = without_markup(text)
    spelling = without_publisher(_CITATION.sub("", spelling) or spelling)
    parts = _components(spelling)
    key = _key(parts) or bare_key(spelling)
    size = _size(parts)
    only_size = next(iter(_only_sizes().get(key, ())), None)
    count = only_size or (None if _COMMA_IN_SIZE.search(spelling) else size)
    return MethodName(
        name=Name(key, spelling, _preferred().get(key)),
        family=_family(spelling, parts, size) if size else None,
        size=size and (size.replace("b", "B").replace("m", "M") if size[0].isdigit() else size),
        only_size=only_size,
        parameters=sizes.parameter_count(count) if count else None,
        is_reference=_is_reference(spelling),
        is_local=_is_local(spelling),
    )


@lru_cache(CACHE_SIZE)
def has_count(text: str) -> bool:
    """Whether the name as written holds a count of parameters, as "Phi-2 2.7B" does, though that adds nothing."""
    return _read(fold(_SPACED_SIZE.sub(r"\1\2", text)))[1] is not None


def states_size(text: str) -> bool:
    """By a count, or by a word such as "large"."""
    return bool(method_name(text).size) or has_count(text)


def _components(spelling: str) -> tuple[_Component, ...]:
    """A size moves to the end of its own component only: "A-7B + B" is not "A + B-7B"."""
    for alias, name in _exact_aliases():
        spelling = alias.sub(name, spelling)
    folded = fold(_MINUS.sub(" minus ", _GLUED_TO_SIZE.sub(" ", _SPACED_SIZE.sub(r"\1\2", spelling))))
    if pair := take_backbone(folded):
        folded = f"{pair[0]} {_component(pair[1]).key}"
    return tuple(_component(part) for part in _COMPONENT.split(folded) if part.strip())


def _component(folded: str) -> _Component:
    parts, count = _read(folded)
    if count and parts[-1:] == ("base",) and join(parts[:-1]) in _families("base when bare"):
        parts = parts[:-1]
    parts = tuple("instruct" if count and part == "inst" else part for part in parts)
    if whole := _whole_aliases().get(_Component(join(parts), count).key):
        parts, count = whole
    elif count and (whole := _whole_aliases().get(join(parts))):
        parts = whole[0]
    # Twice, since "Swin Transformer-B" is "Swin-B", which is "Swin-base".
    for _ in range(2):
        if found := longest_prefix(parts, _prefix_aliases()):
            parts = found[0] + found[1]
    if parts[-1:] in (("instruct",), ("chat",)) and join(parts[:-1]) in _families("tuned when bare"):
        parts = parts[:-1]
    bare = _with_size_word(join(parts))
    return _Component(join(parts), count) if count and not _is_only_size(bare.key, count) else bare


def _is_only_size(key: str, count: str) -> bool:
    written = sizes.parameter_count(count) or 0
    return any(abs(written - each) <= _ROUNDING * each for each in map(sizes.read_count, _only_sizes().get(key, ())))


@cache
def _only_sizes() -> dict[str, list[str]]:
    return index("model_sizes", ((_key(_components(row["name"])), items(row["counts"])) for row in rows("model_sizes")))


def _with_size_word(stem: str) -> _Component:
    found = sizes.take_word(stem)
    return _Component(join((found[0], found[2])), found[1]) if found else _Component(stem)


def _read(folded: str) -> tuple[Tokens, str | None]:
    """The tokens and the parameter count, by spelling rules alone."""
    folded = _UNDERSCORE_IN_SIZE.sub(r"\1.\2", _DATE.sub(r"\1\2\3", folded))
    rest, count = sizes.take_count(_HYPHEN_POINT.sub(r"\1.\2", folded))
    parts = tuple(
        part.removesuffix(".0") if part.count(".") == 1 else part for part in tokens(with_plain_versions(rest))
    )
    if len(parts) > 1 and parts[-1] in words_of("file format"):
        parts = parts[:-1]
    return parts, count


def _key(parts: tuple[_Component, ...]) -> str:
    return join(part.key for part in parts)


def _size(parts: tuple[_Component, ...]) -> str | None:
    """The first component's size, or a count that stands alone at the end, as in "NeRF++ 7B"."""
    if not parts or not parts[0].stem:
        return None
    return parts[0].size or (None if parts[-1].stem else parts[-1].size)


def _family(spelling: str, parts: tuple[_Component, ...], size: str) -> Name:
    at = 0 if parts[0].size else len(parts) - 1
    sizeless = _with_size_word(parts[at].stem) if size[0].isdigit() else _Component(parts[at].stem)
    key = _key((*parts[:at], sizeless, *parts[at + 1 :]))
    letters = [letter for row in rows("size_words") if row["size"] == size for letter in items(row["letters"])]
    for written in (sizes.COUNT.pattern, re.escape(size), *(rf"(?<![a-z]){letter}(?![a-z])" for letter in letters)):
        shorter = re.sub(rf"[-_ ]*(?:\({written}\)|{written})", "", spelling, count=1, flags=re.IGNORECASE)
        shorter = shorter.strip("-_ ")
        if shorter != spelling and _key(_components(shorter)) == key:
            return Name(key, shorter, _preferred().get(key))
    return Name(key, _preferred().get(key, key), _preferred().get(key))


@cache
def _exact_aliases() -> tuple[tuple[re.Pattern[str], str], ...]:
    pairs = aliases("method", "exact")
    return tuple((re.compile(rf"(?<![A-Za-z]){re.escape(alias)}(?![A-Za-z])"), name) for alias, name in pairs)


@cache
def _families(role: str) -> frozenset[str]:
    return frozenset(join(_read(fold(family))[0]) for family in spellings_of(role))


def is_released_both_ways(text: str) -> bool:
    """Whether it is a size of a family that has a base and a tuned model in each."""
    family = method_name(text).family
    return family is not None and any(family.key in _families(role) for role in ("base when bare", "tuned too"))


@cache
def _whole_aliases() -> dict[str, tuple[Tokens, str | None]]:
    read = ((_read(fold(alias)), _read(fold(name))) for alias, name in aliases("method", "whole"))
    return index("aliases", ((_Component(join(parts), count).key, name) for (parts, count), name in read))


@cache
def _prefix_aliases() -> dict[str, Tokens]:
    claims = [(join(_read(fold(alias))[0]), _read(fold(name))[0]) for alias, name in aliases("method", "start")]
    letters = [(letter, row["size"]) for row in rows("size_words") for letter in items(row["letters"])]
    for family in spellings_of("sized by letter"):
        stem = join(_read(fold(family))[0])
        claims += [(stem + letter, (stem, size)) for letter, size in letters]
    return index("aliases", ((key, (join(name),)) for key, name in claims))


@cache
def _preferred() -> dict[str, str]:
    names = {name for match in ("start", "whole") for _, name in aliases("method", match)}
    return {_key(_components(name)): name for name in sorted(names)}


def _is_reference(spelling: str) -> bool:
    """Every word must be one that such rows use: "Random guess" is one, and "Random Forest" is not."""
    parts = [part for part in tokens(_BRACKETS.sub(" ", spelling)) if not is_number(part) and part != "*"]
    heads = words_of("reference word")
    named = [part for part in parts if part not in words_of("beside a reference")]
    return join(parts) in words_of("reference") or (bool(named) and heads.issuperset(named))


def _is_local(spelling: str) -> bool:
    """Whether the name means something only in its own paper."""
    parts = tokens(spelling)
    if not parts or _is_reference(spelling):
        return False
    head = tokens(re.split(r"[(\[+,:*†‡]|\s(?:[-−–]|w/|with)", sizes.COUNT.sub("", spelling))[0])
    notes = {join(tokens(note)) for note in _BRACKETS.findall(spelling)}
    return (
        _CHANGE.match(spelling) is not None
        or _AUTHORS_WITHOUT_YEAR.fullmatch(spelling) is not None
        or join(part for part in head if not is_number(part)) in words_of("local")
        or not words_of("the authors' own").isdisjoint({*parts, join(head), *notes})
    )


@dataclass(frozen=True, slots=True)
class _Outline:
    stem: str
    size: str | None
    details: frozenset[str]
    """What a shorter name may leave unsaid: the owner, the tuning, the snapshot's date, a citation, a mark."""


@lru_cache(CACHE_SIZE)
def _outline(text: str) -> _Outline:
    owner, spelling = split_owner(method_name(text).name.spelling)
    details = {f"{owner.lower()}/"} if owner else set()

    def take(found: re.Match[str]) -> str:
        piece = found[0].lower()
        if found.start() and (piece in words_of("often left out") or not piece.isalpha()):
            details.add(piece.replace("-", ""))
            return " "
        return found[0]

    parts = _components(_PIECE.sub(take, spelling))
    if not parts:
        return _Outline(bare_key(spelling), None, frozenset(details))
    stem = join((parts[0].stem, *(part.key for part in parts[1:])))
    return _Outline(stem or bare_key(spelling), parts[0].size, frozenset(details))


def match_stem(text: str) -> str:
    """A key that is equal for any two names that `could_match`."""
    return _outline(text).stem


def could_match(a: str, b: str) -> bool:
    """Whether one name is the other with details left out."""
    first, second = method_name(a), method_name(b)
    if first.name.key == second.name.key or first.is_local or second.is_local:
        return False
    left, right = _outline(a), _outline(b)
    return left.stem == right.stem and (_is_within(left, right) or _is_within(right, left))


def _is_within(short: _Outline, long: _Outline) -> bool:
    return short.size in (None, long.size) and short.details <= long.details
