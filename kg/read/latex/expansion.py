"""A paper as one run of tokens: its parts brought in, its macros expanded, and its dead branches left out."""

from collections import Counter

from kg.read.document import Document
from kg.read.latex.conditions import Conditions
from kg.read.latex.definitions import Definitions, Macro
from kg.read.latex.parts import INCLUDING, Parts
from kg.read.latex.stream import Stream
from kg.read.latex.tokens import UNCLOSED_BRACE, UNENDED, Source, Token, spelled, tokenise
from kg.read.limits import MACRO_CALL, MACRO_TOKENS
from kg.records import Notice

_TOKENS_FREE_PER_CHARACTER = 4
"""So that a long table may have a macro in every cell."""
_LONGEST_TOKEN = 32
"""In characters. A longer word counts as several."""
UNEXPANDED = "\\kg:unexpanded"
_BRACES = {"\\bgroup": "{", "\\egroup": "}"}


def unclosed_brace(token: Token) -> Notice:
    return Notice("A brace is never closed, and is taken to end with its cell or line", token.locator)


class Expansion:
    def __init__(self, main: Source, document: Document, notices: list[Notice]) -> None:
        self.definitions = Definitions()
        self.tokens: list[Token] = []
        self._main = main
        self._notices = notices
        self._conditions = Conditions(self.definitions.macros, notices)
        self._parts = Parts(main, document, notices)
        self._stream = Stream(tokenise(main))
        self._spent: Counter[tuple[Source, int]] = Counter()
        self._total = 0
        self._document: Source | None = None
        self._run()

    def _run(self) -> None:
        for token in self._stream:
            is_style = token.source.path.endswith(".sty")
            if token.text[0] != "\\":
                if not is_style:
                    self.tokens.append(token)
            elif token.text == "\\end{document}" and token.source in (self._main, self._document):
                self.tokens.append(token)
                return
            elif not self._obey(token) and not is_style:
                self._print(token)

    def _obey(self, token: Token) -> bool:
        if self.definitions.learn(token, self._stream) or self._conditions.follow(token, self._stream):
            return True
        if token.text in INCLUDING and token.text not in self.definitions.macros:
            self._stream.push(self._parts.bring_in(token, self._stream, self._spell))
        elif token.text == "\\endinput":
            self._leave(token.source)
        elif token.text == UNCLOSED_BRACE:
            if not token.source.path.endswith(".sty"):
                self._notices.append(unclosed_brace(token))
        elif token.text == UNENDED:
            message = "A comment or verbatim environment is never closed, so the rest of its file is not read"
            self._notices.append(Notice(message, token.locator, refused=True))
        else:
            return False
        return True

    def _print(self, token: Token) -> None:
        if macro := self.definitions.macros.get(token.text):
            self._expand(token, macro)
        elif token.text == "\\csname":
            self._stream.push([token.saying("\\" + self._spell(self._stream.delimited("\\endcsname")))])
        elif token.text in ("\\begin", "\\end") and self._stream.peek() == "{":
            self._stream.push([token.saying(f"{token.text}{{{self._spell(self._stream.argument())}}}")])
        elif token.text in ("\\begin{document}", "\\end{document}"):
            # A subfile has a document of its own.
            if self._document is None and token.text == "\\begin{document}":
                self._document = token.source
                self.tokens.append(token)
        else:
            self.tokens.append(token.saying(_BRACES.get(token.text, token.text)))

    def _expand(self, call: Token, macro: Macro) -> None:
        if macro.is_final and macro.body[0] in self.definitions.macros:
            self.tokens.append(call.saying(macro.body[0]))
            return
        site = (call.source, call.start)
        allowed = MACRO_TOKENS.most + _TOKENS_FREE_PER_CHARACTER * self._parts.characters
        left = min(MACRO_CALL.most - self._spent[site], allowed - self._total)
        if left >= 0:
            tokens = macro.expand(self._stream, call, left)
            cost = max(len(tokens), len(macro.body), sum(len(each.text) for each in tokens) // _LONGEST_TOKEN) + 10
            self._spent[site] += cost
            self._total += cost
            if cost <= left:
                self._stream.push(tokens)
                return
        if left >= 0 or self._total > allowed:
            limit = MACRO_TOKENS if self._total > allowed else MACRO_CALL
            self._notices.append(Notice(f"{call.text} expands past {limit}", call.locator, refused=True))
            self.definitions.macros[call.text] = Macro((UNEXPANDED,))
        while self.tokens and (self.tokens[-1].source, self.tokens[-1].start) == site:
            self.tokens.pop()
        self.tokens.append(call.saying(UNEXPANDED))

    def _leave(self, source: Source) -> None:
        for token in self._stream:
            if token.source is not source:
                self._stream.push([token])
                return

    def _spell(self, tokens: list[Token]) -> str:
        """A name that may hold a plain macro, as a path does in `\\input{\\tables/main}`."""
        macros = self.definitions.macros
        return spelled(t.saying("".join(macros[t.text].body[:99])) if t.text in macros else t for t in tokens[:99])
