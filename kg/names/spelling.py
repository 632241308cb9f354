"""The spelling rules that all kinds of name share: what is markup, what is a token, and how tokens make a key."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

Tokens = tuple[str, ...]
Entry = TypeVar("Entry")

CACHE_SIZE = 32768
"""Some 80 caches have this size. Thousands of papers fill them all, which takes about 700 MiB."""

_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)*|[^\x00-\x60\x7b-\x7f]+|[+*@]")
_WORD = re.compile(r"[^\x00-\x2a\x2c-\x2f\x3a-\x60\x7b-\x7f]+")
_EXPONENT = re.compile(r"(?<=[0-9])(?=[⁰¹²³⁴-⁹])")
_SIGN = re.compile(r"[&%<>#'/=~]|--|\.[0-9]|plus")
# Signs that tell names apart are spelt out, so that they survive in a key.
_SPELT_OUT = [
    (re.compile(pattern), word)
    for pattern, word in (
        (r"(?<![a-z0-9])w/o(?:ut)?(?![a-z])", " without "),
        (r"(?<![a-z0-9])w/", " with "),
        (r"&", " and "),
        (r"%", " pct "),
        (r"<-+>|-+>", " "),
        (r"<", " lt "),
        (r">", " gt "),
        (r"(?<=[a-z])#", " sharp "),
        (r"(?<=[a-z])'(?=s\b)", ""),
        (r"^([^']+)'$", r"\1 prime"),
        (r"(?<=[a-z0-9])--(?![a-z0-9])", " minusminus "),
        (r"(?<=[=(])\s*-(?=[0-9])", " minus "),
        (r"(?<![a-z0-9.])\.(?=[0-9])", "0."),
        (r"(?<!sur)plus(?=(?:plus)?(?![a-z]))", "+"),
    )
]
_SIGNS = {
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("∗⋆★☆", "*"),
    **dict.fromkeys("’′", "'"),
    **dict.fromkeys("✓✔✅", " yes "),
    **dict.fromkeys("✗✘❌", " no "),
    "×": "x",
    "⁄": "/",
    "∆": "δ",
    "†": " dagger ",
    "‡": " ddagger ",
    "§": " section ",
    "≤": " le ",
    "≥": " ge ",
    "∞": " inf ",
    "↑": " up ",
    "↓": " down ",
    "←": " from ",
}

_MARKUP = re.compile(r"[*_`<&\\$\[{^]")
_LINK = re.compile(r"\[([^\[\]]+)\]\(<?(?:https?:|[./#])[^()\s]*\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*|__|\*|_)(?=[^\s*_])(.+?)(?<=\S)\1(?![\w*])")
_SPACING_TAG = re.compile(r"<(?:br|sub)\s*/?>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|su[bp]|span|code|font|small|ins|mark)(?:\s[^<>]*)?>", re.IGNORECASE)
_CITE = re.compile(r"~?\\cite[a-z]*(?:\[[^\]]*\])*\{[^{}]*\}")
_STYLE = re.compile(r"\\(?:text(?:bf|it|sc|tt|rm|sf|subscript|superscript)?|math[a-z]+|emph|underline|bf|it|rm)\b *")
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_MATH = re.compile(r"\$([^$]+)\$")
_SYMBOLS = {
    "uparrow": "↑",
    "downarrow": "↓",
    "rightarrow": "→",
    "to": "→",
    "times": "×",
    "dagger": "†",
    "ddagger": "‡",
    "ast": "*",
    "star": "*",
    "circ": "°",
    "checkmark": "✓",
    "lambda": "λ",
}
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u2060\ufe0f\ufeff™®]")


def fold(text: str) -> str:
    """Lower case, without accents on Latin letters, and with every sign either in ASCII or gone."""
    if text.isascii():
        return text.lower()
    kept = [" "]
    text = _EXPONENT.sub("^", text)
    for character in unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold()):
        category = unicodedata.category(character)[0]
        if category == "M" and kept[-1].isascii():
            continue
        kept.append(character if character.isascii() or category in "LMN" else _SIGNS.get(character, " "))
    return unicodedata.normalize("NFC", "".join(kept[1:]))


@lru_cache(CACHE_SIZE)
def tokens(text: str) -> Tokens:
    """Runs of letters, whole numbers with their decimal points, and the signs + * @."""
    folded = fold(text)
    if _SIGN.search(folded):
        for pattern, word in _SPELT_OUT:
            folded = pattern.sub(word, folded)
    return tuple(_TOKEN.findall(folded))


def is_number(token: str) -> bool:
    return "0" <= token[:1] <= "9"


def join(parts: Iterable[str]) -> str:
    """Separators mean nothing, except between two numbers: Qwen2-57B is not Qwen257B."""
    key = ""
    for part in parts:
        key += f"-{part}" if "0" <= key[-1:] <= "9" and "0" <= part[:1] <= "9" else part
    return key


def compact(text: str) -> str:
    """The key under the shared rules alone. It is empty for a text of punctuation."""
    return join(tokens(text))


def bare_key(text: str) -> str:
    """The key of a name that has no token, such as "?"."""
    return "".join(text.split()).casefold() or "unnamed"


def longest_prefix(parts: Tokens, table: Mapping[str, Entry]) -> tuple[Entry, Tokens] | None:
    """The entry for the longest run of leading tokens that the table has, and the tokens after it."""
    for end in range(min(len(parts), 12), 0, -1):
        if (key := join(parts[:end])) in table:
            return table[key], parts[end:]
    return None


def words(text: str) -> list[str]:
    """Unlike tokens, words keep their digits: "top1" is one."""
    return _WORD.findall(fold(text).replace("'", "").replace("&", " and "))


@lru_cache(CACHE_SIZE)
def plain_key(text: str) -> str:
    """The key of a title, a task or a topic: its words, joined by hyphens."""
    return "-".join(words(without_markup(text))) or bare_key(text)


def without_markup(text: str) -> str:
    """What a reader would see of Markdown, HTML or LaTeX: on one line, with single spaces."""
    plain = text
    if _MARKUP.search(plain):
        plain = _LINK.sub(r"\1", plain).replace("`", "")
        plain = html.unescape(_TAG.sub("", _SPACING_TAG.sub(" ", plain)))
        plain = _without_latex(_EMPHASIS.sub(r"\2", plain))
    return " ".join(_INVISIBLE.sub("", plain).split()) or " ".join(text.split())


def _without_latex(text: str) -> str:
    text = _MATH.sub(r"\1", _STYLE.sub("", _CITE.sub("", text)))
    text = re.sub(r"\\([%&_#*$])", r"\1", _COMMAND.sub(_symbol, text))
    return re.sub(r"[{}]|\^(?=[{†‡*+°])", "", text)


def _symbol(command: re.Match[str]) -> str:
    name = command[1]
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name.upper()}")
    except KeyError:
        # An author's macro such as \ours is the only name that there is.
        return name
