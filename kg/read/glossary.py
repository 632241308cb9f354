"""The terms that a page defines, in a list or in a sentence."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from kg.read.inline import is_bullet, without_bullet

DEFINES = re.compile(
    r" (?:denotes?|represents?|measures?|means|indicates?|refers? to|stands? for|"
    r"reports?|gives|is defined as|is|are|=) "
)
# It stays with the clause before it, of which it speaks.
_BARE_DIRECTION = r"(?i:higher|lower)(?: \w+)? (?:is|are) better(?:\.|$)"
_CLAUSE_BREAK = re.compile(
    rf"(?<=\w[\w)%][.!?]) (?=[A-Z])(?!{_BARE_DIRECTION})|; (?!{_BARE_DIRECTION})|,? (?:while|whereas) |"
    r",? and (?=\S{1,30}(?: \S{1,30})? (?:denotes|represents|measures|is the|refers to) )"
)
_LABELLED = re.compile(r"(?!(?i:notes?):)((?:[^\s:]{1,30} ){0,4}?[^\s:]{1,30})(?::| [-–—]) (.+)")
_OPENS_LIST = re.compile(r"(?i)\b(?:notes?|definitions?|metrics|tasks|legend|results|where)\b")
_OF_TASKS = re.compile(r"(?i)\b(?:sub-?)?(?:tasks?|categor|subsets?|domains?|dimensions?)")
_LONGEST = 2000
_MOST_PROSE = 100_000


@dataclass(frozen=True, slots=True)
class Definition:
    text: str
    group: str | None = None
    """The line such as "Noisy places:" that its list stands under."""
    is_task: bool = False


class Glossary:
    def __init__(self, paragraphs: Iterable[str]) -> None:
        self.definitions: dict[str, Definition] = {}
        """By the term in lower case."""
        self.clauses: list[str] = []
        heading, group = "", None
        for paragraph in paragraphs:
            text = re.sub(r"^[^\w(*†‡↑↓]+", "", without_bullet(paragraph[:_LONGEST]))
            if text.endswith(":") and len(text.split()) <= 6:
                heading, group = (text, None) if _OPENS_LIST.search(text) else (heading, text[:-1])
            elif labelled := _LABELLED.fullmatch(text):
                self._define(labelled[1], Definition(labelled[2], group, bool(group or _OF_TASKS.search(heading))))
                self.clauses.append(text)
            else:
                if not is_bullet(paragraph) and not text.endswith(".") and len(text.split()) <= 8:
                    heading, group = text, None
                self._read_sentences(re.sub(r"(?i)^notes?: ", "", text))
        self.groups = {each.group for each in self.definitions.values() if each.group}
        self.prose = "\n".join(self.clauses)[:_MOST_PROSE]

    def get(self, term: str) -> Definition | None:
        return self.definitions.get(bare(term).casefold())

    def _define(self, term: str, definition: Definition) -> None:
        self.definitions.setdefault(bare(term).casefold(), definition)

    def _read_sentences(self, text: str) -> None:
        for clause in _CLAUSE_BREAK.split(text):
            self.clauses.append(clause)
            found = DEFINES.search(clause)
            if found and len((term := clause[: found.start()]).split()) <= 5:
                meaning = re.split(r"[;.] (?=(?i:higher|lower))", clause[found.end() :])[0].rstrip(".")
                self._define(re.sub(r"^The | (?:column|metric)$", "", term), Definition(meaning))


def bare(name: str) -> str:
    """A heading without its arrow and its unit."""
    return re.sub(r" ?\([^()]{0,30}\)|[↑↓]", "", name).strip() or name


def speaks_of(text: str, name: str) -> bool:
    flags = re.IGNORECASE if len(name) > 3 else re.NOFLAG
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w@-])", text, flags) is not None
