"""LaTeX as a flat list of tokens, each of which knows its place. Comments and verbatim text give none."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kg.read.limits import LATEX_NESTING

UNENDED = "\\kg:unended"
UNCLOSED_BRACE = "\\kg:brace"

_TOKEN = re.compile(
    r"(?P<word>[^\W_]+)"
    r"|(?P<space>\s+)"
    r"|(?P<comment>%[^\n]*(?:\n[ \t]*+(?!\n))?)"
    r"|\\(?P<edge>begin|end)\s{0,9}\{ ?(?P<environment>[\w*@ -]{1,40})\}"
    r"|\\(?P<link>url|href) ?\{(?P<address>[^{}\\\s#][^{}\s]{0,999})\}"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^\w\s\[{*])(?P<literal>[^\n]{0,300}?)(?P=fence)"
    r"|(?P<command>\\(?:[A-Za-z]+(?:@[A-Za-z@]+)?|@[A-Za-z@]+))[ \t]*+(?:\n[ \t]*+(?!\n))?"
    r"|\\?[\s\S]"
)
_UNREAD = re.compile(r"(?:comment|[BL]?[vV]erbatim|lstlisting|minted|filecontents|CCSXML|alltt|tcblisting)\*?")


@dataclass(frozen=True, eq=False)
class Source:
    text: str
    path: str = ""
    """Empty for the main file."""

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.text)]

    def locator(self, offset: int) -> str:
        return f"{self.path} line {bisect_left(self._line_ends, offset) + 1}".lstrip()


class Token(NamedTuple):
    text: str
    """A word, a sign, " ", a command with its backslash, or a whole "\\begin{name}" or "\\end{name}"."""
    source: Source
    start: int
    end: int

    @property
    def locator(self) -> str:
        return self.source.locator(self.start)

    def saying(self, text: str) -> "Token":
        return Token(text, self.source, self.start, self.end)


def tokenise(source: Source) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    while found := _TOKEN.match(source.text, position):
        start, position = found.span()
        if found.lastgroup == "word":
            tokens.append(Token(found[0], source, start, position))
        elif found["edge"] == "begin" and _UNREAD.fullmatch(found["environment"]):
            end = source.text.find(closing := f"\\end{{{found['environment']}}}", position)
            if end < 0:
                tokens.append(Token(UNENDED, source, start, position))
                break
            position = end + len(closing)
        else:
            tokens.extend([Token(text, source, start, position) for text in _texts(found)])
    return with_braces_closed(tokens)


def with_braces_closed(tokens: list[Token]) -> list[Token]:
    """A brace that is left open is closed with its cell or line, so that it does not swallow the rest."""
    unclosed: list[int] = []
    # How deep the closed groups go that each open one holds.
    depths = [0]
    for index, token in enumerate(tokens):
        if token.text == "{":
            unclosed.append(index)
            depths.append(0)
        elif token.text == "}" and unclosed:
            unclosed.pop()
            if (depth := depths.pop() + 1) > LATEX_NESTING.most:
                raise LATEX_NESTING.error(token.locator)
            depths[-1] = max(depths[-1], depth)
    if not unclosed:
        return tokens
    mended: list[Token] = []
    waiting: list[Token] = []
    starts, depth = set(unclosed), 0
    for index, token in enumerate(tokens):
        if waiting and depth == 0 and _ends_cell_or_line(token):
            mended += [brace.saying(text) for brace in waiting for text in ("}", UNCLOSED_BRACE)]
            waiting = []
        if index in starts:
            waiting.append(token)
        else:
            depth = max(0, depth + (token.text == "{") - (token.text == "}"))
        mended.append(token)
    return mended + [brace.saying(text) for brace in waiting for text in ("}", UNCLOSED_BRACE)]


def _ends_cell_or_line(token: Token) -> bool:
    if token.text == " ":
        return "\n" in token.source.text[token.start : token.end]
    return token.text in ("&", "\\\\", "\\par") or token.text.startswith(("\\begin{", "\\end{"))


def _texts(found: re.Match[str]) -> Sequence[str]:
    match found.lastgroup:
        case "space":
            return ["\\par" if found[0].count("\n") > 1 else " "]
        case "comment":
            return ["\\par"] if found.string.startswith("\n", found.end()) else []
        case "environment":
            return [f"\\{found['edge']}{{{found['environment'].strip()}}}"]
        case "address":
            return [f"\\{found['link']}", "{", found["address"].replace("\\", ""), "}"]
        case "literal":
            return ["\\" + sign if sign in "{}&$#_^" else sign for sign in found["literal"].replace("\\", "")]
        case "command":
            return [found["command"]]
    return ["\\ " if found[0] in ("\\\n", "\\\t") else found[0]]


def spelled(tokens: Iterable[Token] | None) -> str:
    return "".join(token.text for token in tokens or ()).strip()


def begun(text: str) -> str | None:
    """The environment that a token opens, without its star."""
    return text[7:-1].rstrip("*") if text.startswith("\\begin{") else None


def ended(text: str) -> str | None:
    return text[5:-1].rstrip("*") if text.startswith("\\end{") else None
