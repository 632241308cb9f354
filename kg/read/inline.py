"""Markdown within one line: links, emphasis, escapes and list markers."""

import html
import re
from dataclasses import dataclass

_LINK = re.compile(
    r"\[((?:\\.|[^\[\]\\]|\[[^\[\]]{0,100}\]){0,500}+)\]"
    r"\((?:<([^<>]{0,2000})>|((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}+))\)"
)
_STRONG = re.compile(r"(?<!\\)(\*\*|`)(?=\S)(.{1,500}?)(?<=[^\s\\])\1")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#?\w{1,10};")
PICTURES = re.compile("[\u2600-\u27bf\u2b50\u200d\ufe0f\U0001f000-\U0001faff]")
_BULLET = re.compile(r"(?:[-*+–] |[•◦▪‣●] ?|\d{1,2}[.)] )")


@dataclass(frozen=True, slots=True)
class Link:
    label: str
    url: str


def links(text: str) -> list[Link]:
    return [Link(plain(found[1]), found[2] or found[3] or "") for found in _LINK.finditer(text)]


def plain(text: str) -> str:
    """The text as a reader sees it. A lone asterisk stays: it is a footnote mark, or part of a name."""
    text = _ESCAPE.sub(r"\1", _STRONG.sub(r"\2", _LINK.sub(r"\1", text)))
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text).strip()


def is_bullet(text: str) -> bool:
    return _BULLET.match(text) is not None


def without_bullet(text: str) -> str:
    found = _BULLET.match(text)
    return text[found.end() :] if found else text
