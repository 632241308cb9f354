"""A result's settings and split, in one form."""

from dataclasses import replace
from functools import lru_cache

from kg.names import Name, Setting, plain_key, setting, split_name
from kg.names.declared import declared_kind
from kg.records import SettingKind
from kg.resolve.packed_settings import unpacked

_SPLIT = "split"
_HOLDERS = {SettingKind.DESCRIPTIVE: "details", SettingKind.INCIDENTAL: "run"}


def _as_declared(text: str, value: str) -> Setting | None:
    """A key has one kind in all sources, so a name that is declared to be of another goes into a key of that kind."""
    name, kind = declared_kind(text)
    own = setting(name, value)
    if own is None or kind is None or kind is own.kind:
        return own
    if kind is SettingKind.PROTOCOL:
        return setting(text, value)
    return Setting(_HOLDERS[kind], Name(f"{own.key}={own.value.key}", f"{name}: {own.value.spelling}"), kind)


@lru_cache(maxsize=4096)
def resolve_settings(written: tuple[tuple[str, str], ...]) -> tuple[Setting, ...]:
    """One setting for each name, sorted. Two values under one name are both kept, as one value."""
    by_key: dict[str, Setting] = {}
    found = filter(None, (_as_declared(key, value) for key, value in unpacked(written)))
    for new in sorted(set(found), key=lambda each: (each.key, each.value.key, each.value.spelling)):
        old = by_key.setdefault(new.key, new)
        if f";{new.value.key};" not in f";{old.value.key};":
            both = Name(f"{old.value.key};{new.value.key}", f"{old.value.spelling}; {new.value.spelling}")
            by_key[new.key] = replace(old, value=both, is_baseline=False)
    return tuple(by_key.values())


def unknown_unit_setting(unit: str) -> Setting:
    """A unit that the ontology lacks still keeps results in different units apart."""
    return Setting("unit_as_written", Name(plain_key(unit), unit), SettingKind.PROTOCOL, fixes_protocol=False)


def take_split(settings: tuple[Setting, ...], *written: str | None) -> tuple[str | None, tuple[Setting, ...]]:
    """The split from wherever the source gives it, and the other settings."""
    in_settings = [each.value.spelling for each in settings if each.key == _SPLIT]
    splits = dict.fromkeys(split_name(text) for text in (*written, *in_settings) if text and setting(_SPLIT, text))
    others = tuple(each for each in settings if each.key != _SPLIT) if in_settings else settings
    return " ".join(splits) or None, others
