"""What a card's `dataset` block means: the benchmark, its split and the settings."""

import re
from dataclasses import dataclass

from kg.extract.harnesses.mteb.model import text_at
from kg.extract.hub_names import has_role
from kg.names import benchmark_name, plain_key, setting_key
from kg.names.splits import known_split

Settings = tuple[tuple[str, str], ...]

LONGEST_NAME = 500
_SHOTS = re.compile(r"[(\[]?(?<![\w.])([0-9]{1,3}|zero|one)[-_ ]?shots?\b[)\]]?", re.IGNORECASE)
_BRACKETED = re.compile(r"(.+?) ?\(([^()]+)\)")
_PAIR = re.compile(r"(\w{1,40}) ?[:=] ?([^,]+)")


@dataclass(frozen=True, slots=True)
class Dataset:
    name: str | None
    written: str
    split: str | None
    settings: Settings


def name_at(block: object, key: str) -> str | None:
    """Cards fill required fields with "unknown"."""
    text = text_at(block, key)
    return " ".join(text.split())[:LONGEST_NAME] if text and text.casefold() != "unknown" else None


def take_shots(name: str) -> tuple[str, str | None]:
    found = _SHOTS.search(name)
    if found is None:
        return name, None
    rest = f"{name[: found.start()]} {name[found.end() :]}".strip(" ,-")
    if rest.count("(") != rest.count(")"):
        rest = rest.replace("(", " ").replace(")", " ")
    return " ".join(rest.split()) or name, found[1]


def arguments(block: object) -> dict[str, str]:
    """`args` is a mapping, text such as "config: hi, split: test", or just the configuration's name."""
    given = block.get("args") if isinstance(block, dict) else None
    if isinstance(given, dict):
        return {key: text for key in given if (text := name_at(given, key))}
    text = name_at(block, "args")
    return (dict(_PAIR.findall(text)) or {"config": text}) if text else {}


def as_settings(given: dict[str, str]) -> Settings:
    """An argument of unknown meaning keeps results apart, but two cards that share it share no protocol."""
    keys = {key: None if key == "config" else setting_key(key) for key in given}
    others = ", ".join(f"{key}={value}" for key, value in sorted(given.items()) if not keys[key])
    known = tuple((known, given[key]) for key, known in keys.items() if known)
    return (*known, ("notes", others)) if others else known


def read_dataset(block: object) -> Dataset:
    block = {"name": block} if isinstance(block, str) else block
    hub_id = name_at(block, "type") or name_at(block, "id") or ""
    written = name_at(block, "name") or hub_id
    name, shots = take_shots(written)
    given = arguments(block)
    in_arguments, split_in_arguments = given.pop("config", None), given.pop("split", None)
    config = name_at(block, "config") or name_at(block, "task_id") or in_arguments
    if config and (task := name_at(block, "task_id")) and task != config:
        given["task"] = task
    given = {key: value for key, value in given.items() if (setting_key(key), value) != ("language", config)}
    name, split, subset = _place_config(name, hub_id, name_at(block, "split") or split_in_arguments, config)
    settings = dict(as_settings(given))
    stated = {"shots": settings.get("shots") or shots, "subset": subset, "revision": name_at(block, "revision")}
    settings |= {key: value for key, value in stated.items() if value}
    return Dataset(name or None, written, split, tuple(settings.items()))


def _place_config(name: str, hub_id: str, split: str | None, config: str | None) -> tuple[str, str | None, str | None]:
    """The name, the split and the subset. A configuration may be any of the three, or add nothing."""
    short = hub_id.rpartition("/")[2]
    bracketed = _BRACKETED.fullmatch(name)
    if bracketed and split and not config and known_split(f"{split}-{bracketed[2]}"):
        config = bracketed[2]
    if not config:
        return name, split, None
    if bracketed and plain_key(bracketed[2]) == plain_key(config):
        name = bracketed[1]
    if config == split:
        return name, split, None
    if name.endswith(f" {config}") and _is_listed(bare := name.removesuffix(f" {config}")) and config.isalpha():
        name = name if _is_listed(name) else bare
    if plain_key(config) in (plain_key(name), plain_key(hub_id), plain_key(short)):
        return name, split, None
    if benchmark_name(config).is_registered and (has_role(short, "suite") or has_role(name, "suite")):
        return config, split, None
    stem = short or name
    for whole in (f"{stem} {config}", config):
        if plain_key(whole).startswith(plain_key(stem)) and _is_listed(whole):
            return whole, split, None
    if split and (joined := known_split(f"{split}-{config}")):
        return name, joined, None
    return name, split, None if has_role(config, "whole data set") else config


def _is_listed(name: str) -> bool:
    """Under this very name, and not as a version or split of another."""
    named = benchmark_name(name)
    return named.is_registered and not named.version and not named.split
