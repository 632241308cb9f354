"""The little that must be known of a query's text to send it, and to ask for its answer in pages."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""<[^<>\s"{}]*+>|#[^\r\n]*+"""
    + "".join(rf"|{quote}(?:\\.|(?!{quote}).)*+(?:{quote})?" for quote in ('"""', "'''", '"', "'"))
    + r"|[?$@][\w-]++|(?:[\w.-]*:)(?:[\w:%-]|\\.|\.(?=[\w:%-]))*+|\w++|[{}()]",
    re.DOTALL,
)
_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")


def _tokens(text: str) -> Iterator[tuple[str, int, int]]:
    """Each with its end, and the number of brackets around it. Strings, IRIs and comments are one token each."""
    depth = 0
    for found in _TOKEN.finditer(text):
        depth -= found[0] in ("}", ")")
        yield found[0].upper(), found.end(), depth
        depth += found[0] in ("{", "(")


@dataclass(frozen=True, slots=True)
class QueryText:
    prologue: str
    form: str
    body: str
    """From the form's keyword on."""

    @classmethod
    def of(cls, text: str) -> "QueryText":
        """The text must be a sound query."""
        form, end = next(
            (token, end) for token, end, _ in _tokens(text) if token.startswith(_FORMS) and ":" not in token
        )
        return cls(text[: end - len(form)], next(filter(form.startswith, _FORMS)), text[end - len(form) :])

    def __str__(self) -> str:
        return self.prologue + self.body

    @property
    def names_graphs(self) -> bool:
        return any(token in ("GRAPH", "FROM") for token, _, _ in _tokens(self.body))

    @property
    def is_ordered(self) -> bool:
        return any(token == "ORDER" and depth == 0 for token, _, depth in _tokens(self.body))

    def with_prefixes(self, prefixes: Mapping[str, str]) -> "QueryText":
        declared = "".join(f"PREFIX {name}: <{iri}> " for name, iri in prefixes.items() if f"{name}:" in self.body)
        return QueryText(declared + self.prologue, self.form, self.body)

    def with_values(self, terms: Mapping[str, object]) -> "QueryText":
        """The variables are bound at the start of the pattern, where its filters see them."""
        if not terms:
            return self
        groups = [end for token, end, depth in _tokens(self.body) if token == "{" and depth == 0]
        start = groups[self.form == "CONSTRUCT" and len(groups) > 1]
        values = "".join(f" VALUES {name} {{ {term} }} " for name, term in terms.items())
        return QueryText(self.prologue, self.form, self.body[:start] + values + self.body[start:])
