"""The arguments of a run as settings. Each is protocol, unless `ontology/harness_arguments.tsv` knows better."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal

from kg.errors import DocumentError
from kg.extract.fields import Fields, Settings, mapping, name, number, spelled
from kg.extract.harnesses.argument_roles import Scopes, has_role, plain_key, role_value
from kg.extract.harnesses.secrets import is_secret, masked, without_secrets
from kg.names import setting, setting_key
from kg.read.data import load_json
from kg.records import SettingKind

_DEEPEST = 8
_LONGEST_LITERAL = 20_000
_NO_LITERAL = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
_WORDS = {"true": True, "false": False, "null": None}
_PIECE = re.compile(r"""(?<=[=:,\[{( ])(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')|[\[\]{}(),]""")
_ASSIGNMENT = re.compile(r"\s*([\w.-]+)\s*=(.*)", re.DOTALL)

_RANDOM_ID = re.compile(r"[A-Za-z0-9]{22}|[0-9a-f-]{32,36}")
_HOME = re.compile(r"^(?:/home/[^/]+|/Users/[^/]+|/root)(?=/)")
_MEMORY_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")

_NO_SETTING = (
    "bookkeeping",
    "names the model",
    "names an adapter",
    "names the tokenizer",
    "quantises",
    "describes the model",
)


def parse_arguments(value: object) -> Fields:
    """From a mapping, from one printed as JSON or Python, or from `key=value,key=value`.

    >>> parse_arguments('pretrained=acme/heron,stop=a,b,chat_template_args={"enable_thinking":false,"x":1}')
    {'pretrained': 'acme/heron', 'stop': 'a,b', 'chat_template_args': {'enable_thinking': False, 'x': 1}}
    """
    if not isinstance(value, str):
        return mapping(value)
    if value.lstrip().startswith("{"):
        return mapping(_literal(value))
    pairs: list[list[str]] = []
    for part in _outside_brackets(value):
        if found := _ASSIGNMENT.fullmatch(part):
            pairs.append([found[1], found[2]])
        elif pairs and part.strip():
            pairs[-1].append(part)
    return {key: _literal(",".join(parts)) for key, *parts in pairs}


def _outside_brackets(text: str) -> list[str]:
    """The parts between commas. Where a bracket is never closed, every comma counts."""
    parts, depth, start = [], 0, 0
    for piece in _PIECE.finditer(text):
        depth = max(0, depth + (piece[0] in "[{(") - (piece[0] in "]})"))
        if piece[0] == "," and not depth:
            parts.append(text[start : piece.start()])
            start = piece.end()
    return text.split(",") if depth else [*parts, text[start:]]


def _literal(text: str) -> object:
    text = text.strip()
    if text.lower() in _WORDS or text == "None":
        return _WORDS.get(text.lower())
    if text.startswith(("{", "[")) and len(text) <= _LONGEST_LITERAL:
        with suppress(DocumentError):
            return load_json(text)
        with (
            suppress(*_NO_LITERAL),
            warnings.catch_warnings(action="ignore"),
        ):
            return ast.literal_eval(text)
    return text.strip("'\"")


def settings_from(harness: str, *arguments: Fields, of_task: bool = False) -> Settings:
    """The settings in some mappings of arguments, of which a later one overrides an earlier one.

    All seeds become `seed`. Secrets, bookkeeping and defaults are left out. So is what `evaluated_model` reads,
    unless these are a task's arguments, where a `model`, a `path` or a `timeout` is part of the test.

    >>> settings_from("lighteval", {"api_key": "k", "batch_size": 8, "top_p": 1, "extra_body": {"effort": "low"}})
    {'effort': 'low'}
    """
    scopes = ("any",) if of_task else ("any", "model", harness)
    settings: Settings = {}
    seeds: list[str] = []
    for given in arguments:
        own: Settings = {}
        for key, value in _flattened(given, scopes):
            if not (text := _text(value)):
                continue
            if has_role(key, "seed", scopes) and not has_role(key, "picks items", scopes):
                seeds.append(text)
            else:
                own = joined(own, {_setting_key(key, scopes): text})
        settings |= own
    settings = {key: text for key, text in settings.items() if not _is_same(text, role_value(key, "default", scopes))}
    return settings | ({"seed": spelled(seeds)} if seeds else {})


def _is_same(text: str, default: str | None) -> bool:
    return text == default or (number(text) is not None and number(text) == number(default))


def joined(settings: Settings, others: Settings) -> Settings:
    """Both, with two values under a key that they share, so that neither hides the other."""
    return settings | {key: spelled([settings[key], text]) if key in settings else text for key, text in others.items()}


def merged(several: Iterable[Settings]) -> Settings:
    """Those of a group's subjects: each key with every distinct value that it has among them."""
    values: dict[str, set[str]] = defaultdict(set)
    for key, text in (pair for each in several for pair in each.items()):
        values[key].add(text)
    return {key: spelled(sorted(texts)) for key, texts in values.items()}


def counts_items(key: str) -> bool:
    """Whether a task's argument of this name may say how many items to draw."""
    return has_role(plain_key(key).removesuffix("_argument"), "counts items", ("any",))


def cleaned(value: object, depth: int = 0) -> object:
    """A value as it is on any machine: without secrets, bookkeeping, home folders and a number's last zeros."""
    if depth > _DEEPEST:
        return None
    if isinstance(value, dict):
        pairs = ((plain_key(key), each) for key, each in value.items())
        kept = ((key, cleaned(masked(key, each), depth + 1)) for key, each in pairs if _counts(key, each, ("any",)))
        return {key: each for key, each in kept if each not in (None, {}, [])}
    if isinstance(value, list | tuple):
        return [cleaned(each, depth + 1) for each in value]
    if isinstance(value, str):
        return _HOME.sub("~", _MEMORY_ADDRESS.sub("", without_secrets(value)))
    found = number(str(value)) if isinstance(value, float | Decimal) else None
    return value if found is None else Decimal(f"{found.normalize():f}")


def _text(value: object) -> str:
    value = cleaned(value)
    # In a list of stop sequences, line breaks are all that tells two apart.
    if isinstance(value, list) or (isinstance(value, str) and value.isspace()):
        parts = value if isinstance(value, list) else [value]
        value = [each.replace("\n", "(newline)") if isinstance(each, str) else each for each in parts]
    return spelled(value)


def _flattened(arguments: Fields, scopes: Scopes, depth: int = 0) -> Iterator[tuple[str, object]]:
    for key, value in sorted(((plain_key(key), value) for key, value in arguments.items()), key=lambda pair: pair[0]):
        if depth < _DEEPEST and has_role(key, "holds arguments", scopes) and (inner := parse_arguments(value)):
            yield from _flattened(inner, scopes, depth + 1)
        elif key and _counts(key, value, scopes):
            yield key, masked(key, value)


def _counts(key: str, value: object, scopes: Scopes) -> bool:
    if is_secret(key, value, scopes) or any(has_role(key, role, scopes) for role in _NO_SETTING):
        return False
    if has_role(key, "bookkeeping unless a mapping", scopes):
        return isinstance(value, dict)
    return not (has_role(key, "bookkeeping if random", scopes) and _RANDOM_ID.fullmatch(name(value)))


def _setting_key(key: str, scopes: Scopes) -> str:
    """A task's `year` or `size` is protocol, though a table's column of that name describes a model."""
    known = role_value(key, "means", scopes) or setting_key(key) or key
    named = setting(known, "1")
    return known if named and named.kind == SettingKind.PROTOCOL else f"{key}_argument"
