"""`wrong_run_count`: the draft says "five seeds", and the store has three."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kg.ask.formatting import counted
from kg.ask.listing import grouped
from kg.ask.repeats import folds_of
from kg.ask.results import Result, place_of
from kg.audit.coverage import Coverage
from kg.audit.draft.matching import Link
from kg.audit.draft.matching.labels import references_to, terms_of
from kg.audit.draft.reading import Draft, DraftTable
from kg.audit.draft.runs import runs_of
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag, flag, measure
from kg.audit.word_lists import says
from kg.extract.paper.cast import SENTENCE_END
from kg.extract.tables.spreads import runs_in
from kg.extract.tables.words import words_in
from kg.names.registry import spellings_of

_LONGEST_SENTENCE = 600
_CLAUSE_END = re.compile(r"[,;] | and (?=the |we |report|all )")
_BEST_SCORE = re.compile(r"\b(?:best|highest|max(?:imum|imal)?) (?=test|val|dev|acc|score|checkpoint|epoch)")
_A_TABLE = re.compile(r"\b(?:Tab(?:les?|s?\.)|Fig(?:ures?|s?\.))")


@dataclass(frozen=True, slots=True)
class _Statement:
    sentence: str
    counts: frozenset[int]

    def place(self, draft: Draft) -> str:
        count = min(self.counts)
        word = "".join(spellings_of("count", "spread_words")[count - 2 : count - 1]) or count
        found = re.search(rf"(?i)(?<![\w.])(?:{count}|{word})\b(?!\.[0-9])", self.sentence)
        return draft.place_in_text(self.sentence, found.start() if found else 0)


def _counts(sentence: str) -> frozenset[int]:
    """A clause on the mean counts, though another picks the best checkpoint."""
    clauses = (_BEST_SCORE.sub("", each) for each in _CLAUSE_END.split(sentence) if says("mean of runs", each))
    return runs_in(sentence) or frozenset[int]().union(*map(runs_in, clauses))


def _statements(*passages: str) -> list[_Statement]:
    sentences = (each[:_LONGEST_SENTENCE] for passage in passages for each in SENTENCE_END.split(passage))
    return [_Statement(each, counts) for each in dict.fromkeys(sentences) if (counts := _counts(each))]


def _on_table(table: DraftTable, draft: Draft) -> list[_Statement]:
    """In its caption, and in the sentences that refer to it."""
    cast = draft.cast
    return _statements(table.caption, *(cast.text_of(cast.sentence(at)) for at in references_to(table, draft)))


def _is_on_others(statement: _Statement, table: DraftTable, draft: Draft) -> bool:
    """It excepts the table's benchmark, or its paragraph names only those of other tables."""

    def names(text: str, results: Sequence[Result]) -> bool:
        terms = terms_of([text])
        return any("".join(words_in(name)) in terms for name in {each.benchmark for each in results})

    cast = draft.cast
    paragraph = cast.text_of(cast.paragraph(max(cast.prose.find(statement.sentence), 0)))
    is_excepted = names(statement.sentence.partition(" except ")[2], table.results)
    return is_excepted or (names(paragraph, draft.results) and not names(paragraph, table.results))


def _in_general(draft: Draft) -> dict[str, list[_Statement]]:
    """For each table: what its own sections say, or else those that discuss no table of results."""
    cast = draft.cast
    said = [each for each in _statements(cast.prose) if not _A_TABLE.search(each.sentence)]
    sections = {each: cast.section(max(cast.prose.find(each.sentence), 0)) for each in said}
    homes = {each.locator: set(map(cast.section, references_to(each, draft))) for each in draft.tables}
    tables_in = Counter(home for own in homes.values() for home in own)
    free, found = [each for each in said if not tables_in[sections[each]]], {}
    for table in draft.tables:
        # A table that has a count of its own leaves a shared section's to the others.
        is_counted = bool(_on_table(table, draft))
        home = {each for each in homes[table.locator] if tables_in[each] == 1 or not is_counted}
        own = [each for each in said if sections[each] in home] or free
        own = [each for each in own if not _is_on_others(each, table, draft)]
        found[table.locator] = [each for each in own if says("on all results", each.sentence)] or own
    return found


def _count(link: Link) -> int:
    return link.stored.runs or 1


def _is_counted(link: Link, stored: StoredResults) -> bool:
    """A mean over folds and seeds may be counted either way, and so may seeds that the store keeps apart."""
    runs = link.stored
    if not link.agrees or len(folds_of(runs)) not in (0, runs.runs):
        return False
    alike = [each for each in stored.matches.possible(link.at.cell) if each.stored.method_id == runs.method_id]
    return bool(runs.runs) or ("seed" in runs.settings and len(alike) == 1)


def _flag(said: int, links: Sequence[Link], places: Sequence[str], *, is_proven: bool) -> Flag:
    cell, runs = links[0].at.cell, links[0].stored
    message = (
        f"The draft says {said} runs, but the number of {cell.written.method or cell.method} for {measure(runs)} "
        f"({place_of(cell)}) is that of {counted(runs.runs or 1, 'stored run')} ({place_of(runs)})."
    )
    about = [*(each.at.cell for each in links), *(each.stored for each in links)]
    found = flag(
        "wrong_run_count", message, about, is_proven=is_proven and bool(runs.repeats), at=next(iter(places), None)
    )
    return replace(found, places=tuple(dict.fromkeys((*places, *found.places))))


def _wrong(
    table: DraftTable, links: Sequence[Link], general: Sequence[_Statement], draft: Draft
) -> Iterator[tuple[int, list[Link], list[_Statement], bool]]:
    """A count that is said, the cells that belie it, where it is said, and whether it is surely said of them."""
    near = _on_table(table, draft)
    counts = frozenset[int]().union(*(each.counts for each in near or general))
    own = [each for each in links if each.at.table.is_own(each.at.cell)] or links
    if wrong := [each for each in own if _count(each) not in counts and _count(each) != each.at.cell.runs]:
        said = wrong[0].at.cell.runs or min(counts, default=0)
        if said:
            yield (
                said,
                wrong,
                [each for each in (*near, *general) if said in each.counts],
                bool(near) and len(counts) == 1,
            )
            return
    stored = set(map(_count, links))
    belied = [each for each in near if stored.isdisjoint(each.counts)]
    # The caption is right. The set-up may be about other tables, unless all that say a count say the right one.
    captions = {count for each in draft.tables for said in _statements(each.caption) for count in said.counts}
    if not belied and captions <= stored and all(stored.isdisjoint(each.counts) for each in general):
        belied = list(general)
    if belied:
        yield min(belied[0].counts), list(own), belied, False


def wrong_run_counts(draft: Draft, stored: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    linked = [
        (table, links)
        for table in draft.tables
        if (links := [link for cell in table.results if (link := runs_of(cell, stored)) and _is_counted(link, stored)])
    ]
    if not linked:
        return
    general = _in_general(draft)
    for table, links in linked:
        if general[table.locator] or _on_table(table, draft):
            coverage.checked("run count")
        elif links[0].stored.runs:
            coverage.skipped("run count", "no sentence on the table was found to give one", place_of(links[0].at.cell))
    found = [each for table, links in linked for each in _wrong(table, links, general[table.locator], draft)]
    for own in grouped(found, lambda each: (each[0], tuple(each[2][:1]))):
        said, links, statements, is_about_them = own[0]
        places = [each.place(draft) for each in statements]
        links = [link for each in own for link in each[1]]
        yield _flag(said, links, places, is_proven=is_about_them and links[0].is_sure)
