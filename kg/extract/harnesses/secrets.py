"""Keeps the keys, tokens and passwords among a run's arguments out of the graph."""

import re

from kg.extract.fields import digest
from kg.extract.harnesses.argument_roles import Scopes, has_role, plain_key
from kg.fetch.urls import location_of

_ANY = ("any",)
_DEEPEST = 8
_URL = re.compile(r"\b[a-z][a-z0-9+]{1,20}://[^\s\"'<>,]+")
_KEY = re.compile(r"\b(?:Bearer\s+|sk-|hf_(?=[A-Za-z0-9]{16})|gh[pousr]_|gsk_|xai-|nvapi-|AIza|AKIA|eyJ)[\w.=+/-]{12,}")
_ASSIGNMENT = re.compile(r"""(?<![\w-])([\w-]{1,60})=(["']?)([^\s"',;&=(){}\[\]]+)""")
_WORD = re.compile(r"[A-Za-z_.]{1,15}\d{0,2}")
_ONE_TOKEN = re.compile(r"[\w.+=:-]{16,4000}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LONG_RUN = re.compile(r"[A-Za-z0-9]{16,}")
_DIGITS_IN_A_NAME = 2
"""A name such as `Wren2ForImages16x` has no more groups of digits than this."""


def is_secret(key: str, value: object, scopes: Scopes = _ANY) -> bool:
    if isinstance(value, str) and _KEY.fullmatch(value):
        return True
    if isinstance(value, bool) or has_role(key, "no secret", scopes):
        return False
    if has_role(key, "secret if a mapping", scopes):
        return isinstance(value, dict)
    # A task's `text_key` names a column. A model's `azure_key` is a secret whatever it looks like.
    is_word = "model" not in scopes and (not isinstance(value, str | dict | list) or bool(_WORD.fullmatch(str(value))))
    return has_role(key, "secret", scopes) or (has_role(key, "secret unless a word", scopes) and not is_word)


def without_secrets(text: str) -> str:
    """Without those in addresses, in `name=value` and of a known shape."""
    text = _KEY.sub("(secret)", _URL.sub(lambda url: location_of(url[0]), text))
    return _ASSIGNMENT.sub(
        lambda found: f"{found[1]}={found[2]}(secret)" if is_secret(plain_key(found[1]), found[3]) else found[0], text
    )


def masked(key: str, value: object) -> object:
    """A random text may be a secret under a name that nobody listed. Its digest still tells two runs apart."""
    if isinstance(value, list):
        return [masked(key, each) if isinstance(each, str) else each for each in value]
    if isinstance(value, str) and _is_random(value) and not has_role(key, "no secret if random", _ANY):
        return f"(digest {digest(value.encode())})"
    return value


def _is_random(text: str) -> bool:
    if not _ONE_TOKEN.fullmatch(text):
        return False
    digits = (re.findall(r"\d+", run) for run in _LONG_RUN.findall(text))
    return bool(_UUID.fullmatch(text)) or any(len(groups) > _DIGITS_IN_A_NAME for groups in digits)


def public_part(value: object, depth: int = 0) -> object:
    """A model's arguments as they are written, but for the secrets."""
    if depth > _DEEPEST:
        return None
    if isinstance(value, dict):
        return {
            key: public_part(masked(plain_key(key), each), depth + 1)
            for key, each in value.items()
            if not is_secret(plain_key(key), each, ("any", "model"))
        }
    if isinstance(value, list):
        return [public_part(each, depth + 1) for each in value]
    return without_secrets(value) if isinstance(value, str) else value


def public_words(argument: str) -> str:
    """An argument written as `name_value`, in which any underscore may be the one between the two."""
    for found in re.finditer("_", argument):
        key, value = plain_key(argument[: found.start()]), argument[found.end() :]
        if _KEY.match(value) or ("_" not in value and is_secret(key, value in ("True", "False") or value)):
            return ""
    key, underscore, value = argument.rpartition("_")
    return f"{key}{underscore}{masked(plain_key(key), value)}"
