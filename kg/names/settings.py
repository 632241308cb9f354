"""Settings: one key for each name, and one spelling for each value."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache, lru_cache

from kg.names.identity import Name, Setting
from kg.names.methods import method_name
from kg.names.owners_and_versions import with_plain_versions
from kg.names.registry import Row, index, items, rows, words_of
from kg.names.spelling import CACHE_SIZE, bare_key, compact, fold, without_markup, words
from kg.records import SettingKind

BASE_MODEL = "base_model"
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e(?:[-+][0-9]{1,2}|[0-9]))?|[1-9][0-9]{0,2}(?:,[0-9]{3})+")
_SHOTS = re.compile(r"(.+?)[-_ ]*(?:shots?|examples?)?")
_SIDES = re.compile(r"([0-9]+)(?: ?(?:px|pixels))?(?: ?[x*] ?([0-9]+)|\^2)?(?: ?(?:px|pixels))?")
_LABEL = re.compile(r"[^:?!{}<>\"]*")
_NO_VALUE = re.compile(r"[\s\-‐‑‒–—―−?/.]*")


@cache
def _keys() -> dict[str, Row]:
    claims = ((name, row) for row in rows("settings") for name in (row["key"], *items(row["aliases"])))
    return index("settings", ((compact(name), row) for name, row in claims))


@cache
def _values() -> dict[str, str]:
    """From a key or a type, and a spelling, to the value."""
    claims = ((row, name) for row in rows("setting_values") for name in (row["value"], *items(row["aliases"])))
    return index("setting_values", ((f"{row['scope']} {compact(name)}", row["value"]) for row, name in claims))


@lru_cache(CACHE_SIZE)
def setting_key(text: str) -> str | None:
    """The registry's key for a setting's name, if it knows the name."""
    row = _keys().get(compact(without_markup(text)))
    return row["key"] if row else None


def is_flag(text: str) -> bool:
    """Whether this names a part of a protocol that is either on or off."""
    row = _keys().get(compact(text))
    return row is not None and row["type"] == "flag" and row["kind"] == SettingKind.PROTOCOL


@lru_cache(CACHE_SIZE)
def setting(key: str, value: str) -> Setting | None:
    """A setting as the graph keeps it, or None where the value says that nothing is recorded.

    >>> named = setting("num_fewshot", "zero-shot")
    >>> named.key, named.value.spelling
    ('shots', '0')
    """
    spelling = without_markup(value)
    if _NO_VALUE.fullmatch(spelling) or compact(spelling) in words_of("not recorded"):
        return None
    key = without_markup(key)
    row = _keys().get(compact(key)) or _unregistered(key)
    listed = _values().get(f"{row['key']} {compact(spelling)}")
    name = Name(compact(listed), listed) if listed else _READERS[row["type"]](spelling)
    # A table may list the mean of its runs under the seed "avg", which is no further run.
    is_summary = row["kind"] == SettingKind.INCIDENTAL and name.key in words_of("no run")
    return Setting(
        key=row["key"],
        value=name,
        kind=SettingKind.DESCRIPTIVE if is_summary else SettingKind(row["kind"]),
        # Two values that a site has cut short at the same place may still differ.
        fixes_protocol=row.get("fixes_protocol") != "no" and not spelling.endswith(("...", "…")),
        is_baseline=name.key in words_of("baseline value"),
    )


def _unregistered(text: str) -> Row:
    parts = words(text)
    kind = "version" if "version" in parts else "any"
    return {"key": "_".join(parts) or bare_key(text), "kind": SettingKind.PROTOCOL, "type": kind}


def _wording(spelling: str) -> Name:
    """What a model reads. Its punctuation moves scores, so only a plain label such as "Zero-shot CoT" is folded."""
    if _LABEL.fullmatch(spelling):
        return _any(spelling)
    return Name("-".join(spelling.casefold().split()), spelling)


def _text(spelling: str) -> Name:
    return Name(compact(spelling) or bare_key(spelling), spelling)


def _listed(scope: str, spelling: str) -> Name | None:
    value = _values().get(f"{scope} {compact(spelling)}")
    return Name(value, value) if value else None


def _number(spelling: str) -> Name | None:
    if not _NUMBER.fullmatch(folded := fold(spelling)):
        return None
    plain = f"{Decimal(folded.replace(',', '')):f}"
    plain = plain.rstrip("0").rstrip(".") if "." in plain else plain
    return Name("0", "0") if plain == "-0" else Name(plain, plain)


def _any(spelling: str) -> Name:
    return _number(spelling) or _listed("any", spelling) or _text(spelling)


def _flag(spelling: str) -> Name:
    name = _any(spelling)
    return (None if name.key.startswith("-") else _listed("flag", name.spelling)) or name


def _count(spelling: str) -> Name:
    found = _SHOTS.fullmatch(fold(spelling).strip())
    return (found and (_number(found[1]) or _listed("count", found[1]))) or _text(spelling)


def _sides(spelling: str) -> Name:
    found = _SIDES.fullmatch(fold(spelling.replace("²", "^2")))
    if not found:
        return _any(spelling)
    sides = found[1] if found[2] in (None, found[1]) else f"{found[1]}x{found[2]}"
    return Name(sides, sides)


def _version(spelling: str) -> Name:
    """Never a number, since 1.10 is not 1.1."""
    plain = with_plain_versions(fold(spelling))
    return Name(re.sub(r"(?<![0-9.])([0-9]+)\.0$", r"\1", compact(plain)) or bare_key(spelling), spelling)


def _model(spelling: str) -> Name:
    name = method_name(spelling).name
    return Name(name.key, name.spelling)


_READERS: dict[str, Callable[[str], Name]] = {
    "any": _any,
    "count": _count,
    "flag": _flag,
    "model": _model,
    "sides": _sides,
    "text": _text,
    "version": _version,
    "wording": _wording,
}
