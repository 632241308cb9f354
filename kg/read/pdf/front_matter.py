"""What a paper says of itself on its first page."""

import re
from collections.abc import Sequence

from kg.read.pdf.layout import PageView, Phrase
from kg.read.pdf.prose import TextBlock, heading_of, is_prose, joined, lines_of, paragraphs_of
from kg.records import PaperRecord

_STAMP = re.compile(r"arXiv: ?(\d{4}\.\d{4,5}|[a-z-]{2,20}(?:\.[A-Z]{2})?/\d{7})v\d{1,3}\b")
_DOI = re.compile(r"(?:doi\.org/|doi:? ?|Digital Object Identifier:? )(10\.\d{4,9}/[^\s,;]{1,100})", re.IGNORECASE)
_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT|A B S T R A C T)(?:$|\s?[.:—–-]\s?|\s(?=[A-Z]))")
_AFTER_ABSTRACT = re.compile(r"(?:(?:1|I)\.? )?Introduction|Keywords|Index Terms|CCS Concepts|Contents", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?:[.!?]\W?|/\S{0,80})$")
_INSTITUTION = re.compile(
    r"@|\b(?:Universit|Institut|Department|School|College|Laborator|Labs?\b|Research|Cent(?:er|re)|Academy|Inc\b|"
    r"Corporation|Science|Technolog|Engineering|Intelligence|Google|Microsoft|Meta\b|Facebook|Group|AI\b|Equal|Author|"
    r"(?i:Report|Preprint))"
)
_PARTICLES = frozenset(("van", "von", "de", "der", "den", "del", "da", "di", "la", "le"))


def front_matter(page: PageView, body_size: float) -> tuple[str | None, PaperRecord | None]:
    """The title, and the paper if an abstract or an arXiv stamp shows it to be one."""
    paragraphs = paragraphs_of(page.words, page.horizontals)
    start = next((paragraph for paragraph in paragraphs if _ABSTRACT.match(paragraph.text)), None)
    stamps = [word.text for word in page.words if word.is_turned] + [paragraph.text for paragraph in paragraphs]
    arxiv_id = next((found[1] for text in stamps if (found := _STAMP.match(text))), None)
    start = start or _unheaded_abstract(paragraphs, bool(arxiv_id))
    end = start.box.top if start else _upper_part(page)
    lines = [line for paragraph in paragraphs for line in paragraph.lines if line.box.y < end]
    title_lines = _title_lines(lines, body_size)
    title = joined(line.text for line in title_lines) or None
    if not (arxiv_id or (title and start)):
        return title, None
    abstract = _abstract(paragraphs[paragraphs.index(start) :], body_size) if start else None
    byline = [line for line in lines if title_lines and line.box.y > title_lines[-1].box.bottom]
    doi = _own_doi(paragraphs, abstract or "", body_size)
    return title, PaperRecord(title, arxiv_id, doi, authors=_authors(byline), abstract=abstract)


def has_abstract(page: PageView) -> bool:
    return any(_ABSTRACT.match(line.text) for line in lines_of(page.words))


def _unheaded_abstract(paragraphs: Sequence[TextBlock], is_stamped: bool) -> TextBlock | None:
    """Technical reports and journals often set it with no heading, as the first prose on the page."""
    end = next((place for place, each in enumerate(paragraphs) if _AFTER_ABSTRACT.match(each.text)), None)
    if end is None and not is_stamped:
        return None
    long = (each for each in paragraphs[:end] if sum(map(is_prose, each.lines)) > 3 and not each.label)
    return next(long, None)


def _upper_part(page: PageView) -> float:
    top = min(word.box.top for word in page.words)
    return top + 250


def _title_lines(lines: Sequence[Phrase], body_size: float) -> list[Phrase]:
    worded = [line for line in lines if sum(map(str.isalpha, line.text)) > 2 and not _STAMP.match(line.text)]
    # A logo is one large word.
    largest = max(
        worded, key=lambda line: (len(line.words) > 1 and line.size >= 1.1 * body_size, round(line.size)), default=None
    )
    if largest is None or largest.size < 1.1 * body_size:
        return []
    title = [largest]
    over = (line for line in worded if line.box.y < largest.box.y and line.is_capitals and largest.is_capitals)
    title[:0] = [line for line in over if line.box.distance_down(largest.box) < line.size > 0.78 * largest.size]
    for line in sorted(worded, key=lambda line: line.box.y):
        is_next = line.box.y > title[-1].box.y and line.box.distance_down(title[-1].box) < largest.size
        # Small capitals are four fifths as large.
        ratio = line.size / largest.size
        is_small_capitals = line.is_capitals and largest.is_capitals and 0.78 < ratio < 1.28
        if is_next and (abs(line.size - largest.size) < 0.6 or is_small_capitals):
            title.append(line)
    return title


def _abstract(paragraphs: Sequence[TextBlock], body_size: float) -> str | None:
    parts = [_ABSTRACT.sub("", _unmarked(paragraphs[0]), count=1)]
    last = paragraphs[0] if parts[0] else None
    for paragraph in paragraphs[1:]:
        if _AFTER_ABSTRACT.match(paragraph.text) or paragraph.label or heading_of(paragraph, body_size):
            break
        if last and (abs(paragraph.size - last.size) > 0.5 or paragraph.box.distance_down(last.box) > 1.2 * last.size):
            # The sentence goes on after the parts of a formula, or after a footnote in the next column.
            if _SENTENCE_END.search(parts[-1]) or (abs(paragraph.size - last.size) < 0.5 and not _is_rest(paragraph)):
                break
            if abs(paragraph.size - last.size) > 0.5:
                continue
        parts.append(_unmarked(paragraph))
        last = paragraph
    return joined(filter(None, parts)) or None


def _is_rest(paragraph: TextBlock) -> bool:
    return paragraph.text[:1].islower() and is_prose(paragraph.lines[0])


def _unmarked(paragraph: TextBlock) -> str:
    return joined(line.text for line in paragraph.lines)


def _authors(byline: Sequence[Phrase]) -> tuple[str, ...]:
    """Names in the type of the first line under the title: affiliations are set in another."""
    names: list[str] = []
    for line in byline:
        if abs(line.size - byline[0].size) > 0.3 or line.words[0].is_bold != byline[0].words[0].is_bold:
            continue
        if _INSTITUTION.search(line.text) or line.words[0].leads_with_mark:
            continue
        for run in lines_of(line.words, reach=0.6):
            text = " ".join(word.text + "," * bool(word.marks) for word in run.words)
            names += filter(_is_name, (part.strip() for part in re.split(r"[,;·&*†‡§\d]|\band\b", text)))
    return tuple(dict.fromkeys(names))


def _is_name(text: str) -> bool:
    words = text.split()
    return 2 <= len(words) <= 4 and all(word[0].isupper() or word in _PARTICLES for word in words)


def _own_doi(paragraphs: Sequence[TextBlock], abstract: str, body_size: float) -> str | None:
    """One that opens a line of the imprint. A DOI in a sentence or a footnote is another work's."""
    dois = {
        found[1].rstrip(".").lower()
        for paragraph in paragraphs
        if not paragraph.lines[0].words[0].leads_with_mark
        and (len(paragraph.lines) == 1 or paragraph.size < 0.95 * body_size)
        for line in paragraph.lines
        if (found := _DOI.match(re.sub(r"^https?://(?:dx\.)?", "", line.text))) and found[1] not in abstract
    }
    return dois.pop() if len(dois) == 1 else None
