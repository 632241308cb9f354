"""A paper's title, authors, abstract and ids, as the common templates write them."""

import re
from collections.abc import Mapping

from kg.read.latex.commands import SILENT
from kg.read.latex.printing import printed
from kg.read.latex.tokens import Stream, Token, spelled
from kg.records import PaperRecord

_TITLES = ("\\title", "\\icmltitle", "\\Title", "\\mlsystitle", "\\aistatstitle")
CLASS_TITLES = ("\\PaperTitle", "\\papertitle", "\\TITLE", "\\articletitle", "\\sysmltitle")
_AUTHORS = ("\\author", "\\Author", "\\name", "\\aistatsauthor", "\\authors")
_SINGLE_AUTHORS = ("\\icmlauthor", "\\mlsysauthor", "\\addauthor")
_IDS = ("\\doi", "\\acmDOI", "\\DOI", "\\arxiv", "\\arxivnumber", "\\eprint")
_ABOUT_AUTHORS = (
    *("\\affiliation", "\\affil", "\\institute", "\\address", "\\email", "\\inst", "\\orcid", "\\orcidID"),
    *("\\IEEEauthorblockA", "\\IEEEauthorrefmark", "\\IEEEmembership", "\\IEEEcompsocitemizethanks", "\\orcidlink"),
    *("\\authornote", "\\corref", "\\fnref", "\\thanksref", "\\textsuperscript", "\\footnote", "\\samethanks"),
    *("\\icmltitlerunning", "\\icmlkeywords", "\\titlerunning", "\\authorrunning", "\\date", "\\ead"),
)
FRONT_MATTER = {
    **dict.fromkeys((*_TITLES, *_AUTHORS, *_IDS, "\\abstract"), "som"),
    **dict.fromkeys((*_SINGLE_AUTHORS, "\\icmlaffiliation", "\\icmlcorrespondingauthor", "\\icmlsetsymbol"), "mm"),
    **dict.fromkeys(set(_ABOUT_AUTHORS) - {"\\textsuperscript", "\\footnote"}, "om"),
}
"""The commands that are no part of the prose, with their arguments."""
_NEXT_AUTHOR = frozenset({"\\and", "\\And", "\\AND", "\\name", "\\Name", "\\IEEEauthorblockN", "\\alignauthor"})
_NOT_A_PERSON = re.compile(
    r"\b(?:univ|institu|laborator|department|dept\b|school|college|research|academy|cent(?:er|re)\b|facult|anonym"
    r"|author|paper|submission|corporation|technolog|science|engineering|intelligence|contribution|google|microsoft"
    r"|(?:labs?|inc|ltd|ai|group|tech|eth|mit|uc|cnrs|inria|epfl|nvidia|usa|china)\b)",
    re.IGNORECASE,
)


def paper(front: Mapping[str, list[list[Token]]], abstract: str) -> PaperRecord | None:
    def given(names: tuple[str, ...]) -> list[list[Token]]:
        return [tokens for name in names for tokens in front.get(name, [])]

    titles = [" ".join(printed(tokens, frozenset()).text.split()) for tokens in given(CLASS_TITLES + _TITLES)]
    if not (title := next(filter(None, reversed(titles)), None)):
        return None
    authors = [name for tokens in given(_AUTHORS + _SINGLE_AUTHORS) for name in _names(tokens)]
    ids = " ".join(map(spelled, given(_IDS)))
    arxiv = re.search(r"(?<![\d./])\d\d(?:0[1-9]|1[0-2])\.\d{4,5}(?!\d)", ids)
    doi = re.search(r"10\.\d{4,9}/\S+", ids)
    is_placeholder = doi and re.search(r"xxx|nnn|0000000|1122445|123_4", doi[0], re.IGNORECASE)
    abstract = abstract or " ".join(" ".join(printed(tokens).text for tokens in given(("\\abstract",))).split())
    return PaperRecord(
        title=title,
        authors=tuple(dict.fromkeys(authors)),
        abstract=abstract or None,
        arxiv_id=arxiv[0] if arxiv else None,
        doi=doi[0].lower() if doi and not is_placeholder else None,
    )


def _names(tokens: list[Token]) -> list[str]:
    """Each block starts with lines of names. The first line that is anything else starts its affiliations."""
    names: list[str] = []
    for block in _blocks(tokens):
        for line in printed(block).with_references.split("\n"):
            parts = [re.sub(r"[*∗†‡§¶⋆✉]", "", part).strip() for part in re.split(r"[,;\u2003&·]|\band\b", line)]
            parts = [part for part in parts if part]
            if line.startswith("\u00b7"):
                break
            people = [part for part in parts if _is_person(part)]
            names += people if parts and _is_person(parts[0]) else []
            if parts and (len(people) < len(parts) or (len(people) == 1 and not line.endswith((",", "·")))):
                break
    return names


def _blocks(tokens: list[Token]) -> list[list[Token]]:
    blocks: list[list[Token]] = [[]]
    stream = Stream(tokens)
    for token in stream:
        if token.text in _NEXT_AUTHOR:
            blocks.append([])
        elif token.text in ("\\addr", "\\email") and stream.peek() != "{":
            blocks[-1] += [token.saying("\\\\"), token.saying("@")]
        elif token.text in (*_ABOUT_AUTHORS, "^", "\\footnotemark", "\\hspace"):
            stream.arguments("o" if token.text == "\\footnotemark" else SILENT.get(token.text, "om"))
            blocks[-1].append(token.saying("·"))
        else:
            blocks[-1].append(token.saying("\\quad") if token.text in ("\\hfill", "\\enspace") else token)
    return blocks


def _is_person(text: str) -> bool:
    words = text.split()
    if not 2 <= len(words) <= 5 or re.search(r"[\d@/:{}]", text) or _NOT_A_PERSON.search(text):
        return False
    return words[0][0].isupper() and words[-1][0].isupper()
