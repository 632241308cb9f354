"""Who ran a table's numbers, by what its caption, its notes and the document's text say."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from kg.extract.paper.cast import Cast, names_in, with_plain_citations
from kg.extract.tables.footnotes import SYMBOLS
from kg.extract.tables.surroundings import Surroundings
from kg.extract.tables.words import is_a
from kg.names import benchmark_name
from kg.names.registry import rows, spellings_of
from kg.names.spelling import CACHE_SIZE
from kg.read.table import Table
from kg.records import Role, RunBy

_MOST_SENTENCES = 40
_LONGEST_SENTENCE = 600
_SENTENCE_END = re.compile(
    rf"[.!\n](?:(?<=\n)|(?<!\bal.)(?<!\b[ei]\.[ge].)(?<!\bvs.)(?<!\bTab.)(?: |$)(?![a-z])|(?=[{SYMBOLS}]))"
)
_AS_SPACES = str.maketrans(dict.fromkeys(",.:;()[]/" + SYMBOLS, " "))
_CLAUSE_END = re.compile(
    rf"; |,? (?:while|whereas|but|where) |(?:, (?:and )?| and )(?=(?:we|take|for \w+ we"
    rf"|(?:all |the )?(?:other|rest|remaining|result)s?)\b)"
    rf"|(?:(?<=from)|(?<=\bin)|(?<=\bby)|(?<=¶))[, ]*(?:and )?(?=[\[`'\"“‘]?(?!¶)[{SYMBOLS}])"
)
_MARK = re.compile(rf"[{SYMBOLS}]{{1,3}}")
_UNMARKED = re.compile(
    rf"(?i)\b(?:without|(?:unless|not|except (?:for )?(?:those|where)) (?:otherwise )?\w+ed (?:with|by)) "
    rf"(?:an? )?[\"“'(]?[{SYMBOLS}]{{1,3}}[\"”')]?,?"
)
_OTHERS = re.compile(r"[;,] (?:and |while |whereas )?(?:all |the )*(?:others?|rest|remaining)\b")
# "For Wren, we …" is on Wren, and "for a comparison with Wren, we …" is not.
_TOPIC = re.compile(r"^((?:As f|F)or (?:(?! with | to | against )[^,;]){1,60}),(?= we )")
_DATA_OF_MODELS = re.compile(
    r"(?i)\bdata(?= (?:of|for) (?:all |the )*(?:other|compared|baseline) (?:models|methods)\b)"
)
_REMARK = re.compile(r" ?[(\[]([^()\[\]]{3,40})[)\]]")
_REPORTED = re.compile(r"(?i)(?:self-|(?!not|un)\w+ )?reported(?: (?:by|in) .+)?")
_IN_THE_PAPER = re.compile(r"(?i)(?:(?:from|in) )?(?:the )?(?:original |tech(?:nical)? )?(?:paper|report)")
_POINT_IN_A_NAME = re.compile(r"(?<=\w)\.(?=\w)")
_TABLE = re.compile(r"\b(?:Tables?|Tab\.) ?([A-Z]?[0-9]{1,3}|[IVX]{1,5}\b)(?:(?:,| and) (?:Table )?([0-9]{1,2})\b)?")
_BUT_FOR = re.compile(r"\b(?:other than|except(?: for)?|apart from|besides|excluding)\b")
_WHENCE = re.compile(r"\b(?:from|(?:reported|published) (?:in|by)|following|using|with) (?:the )?[\w+-]+")
# A citation may have left nothing behind.
_PAPER = r" ?(?:¶|\[|$|[,.)]|and\b|\w+ et al|(?:[\w'’-]+ ){0,4}?(?:%(sources)s)\b)"
_FROM = rf"(?:[Ff]rom\b(?:{_PAPER}| (?!Tab|Fig|Sec|App|Eq)[A-Z]))"
_TAKEN = rf"(?:(?:%(taken)s) (?:directly |verbatim )?{_FROM}|(?i:reported|published) (?:in|by)\b{_PAPER})"
_NUMBERS = r"\b(?:%(numbers)s)\b"
_QUOTING = (
    rf"{_NUMBERS}[^.;]{{0,140}}?\b(?:are|is|were|come|comes) (?:\w+ly |all |as |those |the ones )?(?:{_TAKEN}|{_FROM})",
    rf"{_NUMBERS}[^.;]{{0,40}}? (?:taken|quoted|copied|cited|borrowed) {_FROM}",
    rf"^\W*(?:\w+ ){{0,2}}{_NUMBERS} (?:{_TAKEN}|{_FROM})",
    rf"\b(?:[Ww]e|and|^) ?(?:\w+ly |also )?(?:%(take)s)\b[^.;]{{0,40}}?{_NUMBERS}[^.;]{{0,100}}?\b(?:{_TAKEN}|{_FROM})",
    rf"\b(?:%(take)s|shows?|are|denotes?|indicates?)\b[^.;]{{0,40}}?\b(?:%(published)s) (?:\w+ )?{_NUMBERS}",
    rf"{_NUMBERS}[^.;]{{0,60}}? (?:are|is|were) (?:%(published)s)\W*$",
    rf"\b(?:are|is) as {_TAKEN}",
    rf"{_NUMBERS} (?:\w+ )?(?:based on|according to) (?:their |its |the )?(?:%(published)s) (?:%(sources)s)\b",
)
# After a mark, the note need not say that it speaks of numbers.
_QUOTING_A_MARK = (
    rf"(?:^|[^\w\s] ?|\b(?i:are|is|were|as|comes?|denotes?|means|indicates?|score|%(numbers)s) )(?:directly )?"
    rf"(?:{_TAKEN}|{_FROM}|provided by the authors)"
    rf"|^\W*(?:(?:%(published)s)(?: {_NUMBERS})?\W*$|Source:)"
)
_RERUNNING_A_MARK = (
    r"\b(?:%(rerun)s)\b",
    r"\b[Ww]e (?:tested|evaluated|measured|ran)\W*$",
)
_OF_THE_TABLE = (
    r"^\W*(?i:the |all |these )*(?:%(numbers)s)(?:/\w+)* (?:are|is|were|from|except|%(taken)s)\b|\btable shows\b"
)
_RERUNNING = (
    r"\b[Ww]e (?:\w+ ){0,2}?(?:%(rerun)s)\b|\b(?:are|is|were|was|been|%(numbers)s) (?:\w+ )?(?:%(rerun)s)\b",
    r"\b[Oo]ur (?:own )?(?:re-?)?(?:implementation|production|run)s?\b(?! (?:is|are|of our|uses?|code|details))",
    r"\b[Oo]ur (?:own|internal) evaluations?\b",
    r"\b(?i:run|trained|evaluated|implemented|measured|tested|obtained|computed) by (?:us|ourselves)\b",
    r"\b(?i:we (?:evaluate|test)|evaluated|tested|obtained)\b[^.;]{0,50}? (?:with|using|via) (?:%(means of a run)s)\b",
    r"\b[Ww]e (?:[\w-]+ ){1,8}?(?:ourselves|(?:with|using) our (?:own|internal))\b",
)


@lru_cache
def _pattern(*templates: str) -> re.Pattern[str]:
    lists = {row["role"] for row in rows("provenance_words")}
    words = {name: f"(?i:{'|'.join(spellings_of(name, 'provenance_words'))})" for name in lists}
    return re.compile("|".join(template % words for template in templates))


@dataclass(frozen=True, slots=True)
class Statement:
    """One clause on where numbers come from."""

    run_by: RunBy | None
    """None where it says both, or hedges."""
    clause: str
    marks: frozenset[str]
    is_general: bool
    """It speaks of the baselines as a whole."""
    tables: frozenset[str] = frozenset()
    benchmarks: frozenset[str] = frozenset()
    """Where it names any, it holds only for those."""
    but_marks: frozenset[str] = frozenset()
    """The rest of its sentence speaks of the numbers with these."""


def _quotes(text: str, *more: str) -> bool:
    text = _DATA_OF_MODELS.sub("results", _POINT_IN_A_NAME.sub("", text))
    return bool(_pattern(*_QUOTING, *more).search(text)) and not _pattern(r"\b(?:%(things)s)\b(?! points)").search(text)


def said_of_a_mark(note: str) -> RunBy | None:
    """By a footnote, or by a remark such as "(reproduced)"."""
    if _UNMARKED.search(note):
        return None
    note = _OTHERS.split(note)[0]
    is_rerun = _pattern(*_RERUNNING, *_RERUNNING_A_MARK).search(note)
    if _pattern(r"\b(?:%(denials)s) (?:\w+ ){0,2}(?:%(rerun)s)\b").search(note):
        is_rerun = None
    is_quoted = _quotes(with_plain_citations(note), _QUOTING_A_MARK)
    return None if bool(is_rerun) == is_quoted else RunBy.INDEPENDENT if is_rerun else RunBy.QUOTED


def take_runner(label: str) -> tuple[str, RunBy | None]:
    """A name without a remark such as "(reproduced)" or "(Lark reported)", and what that says."""
    for found in _REMARK.finditer(label):
        is_quoted = is_a("quoted remark", found[1]) or _REPORTED.fullmatch(found[1])
        said = RunBy.QUOTED if is_quoted else said_of_a_mark(found[1])
        if found.start() and said and (said is RunBy.INDEPENDENT or not found[1].startswith("from")):
            return label[: found.start()] + label[found.end() :], said
    return label, None


@lru_cache(CACHE_SIZE)
def take_runner_of_column(heading: str) -> tuple[str, RunBy | None]:
    """Fewer words count than on a name: over a column, "(orig)" may be a test set and "Retrained" a stage."""
    if said := _runner_named(heading):
        return "", said
    for found in _REMARK.finditer(heading):
        # After a metric, "(paper)" may be a kind of text.
        is_quoted = _IN_THE_PAPER.fullmatch(found[1]) and benchmark_name(heading[: found.start()]).is_registered
        if said := RunBy.QUOTED if is_quoted else _runner_named(found[1]):
            return heading[: found.start()] + heading[found.end() :], said
    return heading, None


def _runner_named(words: str) -> RunBy | None:
    if _REPORTED.fullmatch(words):
        return RunBy.QUOTED
    is_rerun = _pattern("%(rerun)s").fullmatch(words.rstrip(".")) and "train" not in words.lower()
    return RunBy.INDEPENDENT if is_rerun else None


def _statements(sentence: str) -> Iterator[Statement]:
    tables = frozenset(number for pair in _TABLE.findall(sentence) for number in pair if number)
    for written in _CLAUSE_END.split(_TOPIC.sub(r"\1", sentence)):
        clause = _UNMARKED.sub("", written)
        marks = _marks_in(clause)
        is_quoted, is_rerun = _quotes(clause), bool(_pattern(*_RERUNNING).search(clause))
        if marks and (run_by := said_of_a_mark(clause)):
            yield Statement(run_by, clause, marks, False)
        elif is_quoted or is_rerun:
            is_clear = is_quoted != is_rerun and not _pattern(r"\b(?:%(hedges)s)\b").search(clause)
            # "The OpenCompass leaderboard" is where they are from.
            named = names_in(_pattern(r"\bthe (?:[\w.-]+ ){1,3}(?:%(sources)s)\b").sub("", clause))
            benchmarks = frozenset(
                benchmark_name(each.text).unversioned_key for each in named if each.role is Role.BENCHMARK
            )
            is_general = clause != written or bool(_pattern(r"\b(?:%(rivals)s)\b").search(_WHENCE.sub("", clause)))
            run_by = (RunBy.QUOTED if is_quoted else RunBy.INDEPENDENT) if is_clear else None
            yield Statement(run_by, clause, marks, is_general, tables, benchmarks, _marks_in(sentence) - marks)


def _marks_in(text: str) -> frozenset[str]:
    return frozenset(_MARK.findall(text.replace("∗", "*").replace("¶", "")))


@cache
def _words(role: str) -> frozenset[str]:
    return frozenset(each.lower().split()[-1] for each in spellings_of(role, "provenance_words"))


def _may_say_it(sentence: str) -> bool:
    """A quick look, since the patterns are slow and few sentences are on this."""
    words = set(sentence.lower().translate(_AS_SPACES).split())
    if words & _words("rerun") or words & {"ourselves", "us", "own", "internal", "reproduction", "implementations"}:
        return True
    if words & {"evaluate", "evaluated", "test", "tested", "obtained"} and words & _words("means of a run"):
        return True
    is_from = "from" in words or words & _words("published")
    return "as reported" in sentence or bool(
        is_from and (words & _words("numbers") or "data" in words or _MARK.search(sentence.replace("¶", "")))
    )


def statements_in(passages: Iterable[str]) -> list[Statement]:
    sentences = (each[:_LONGEST_SENTENCE] for text in passages for each in _SENTENCE_END.split(text))
    return [found for each in filter(_may_say_it, sentences) for found in _statements(each)][:_MOST_SENTENCES]


def _names(text: str, method: str) -> bool:
    stem = re.split(r" ?[(\[]", method)[0]
    at = text.find(stem) if len(stem) > 1 else -1
    return at >= 0 and re.search(rf"(?<![\w-]){re.escape(stem)}(?![\w+-])", text) is not None


class Runners:
    """For the methods of one table that are not the document's own. The nearest and narrowest word decides."""

    def __init__(
        self, table: Table, around: Surroundings, cast: Cast, in_text: Sequence[Statement], methods: Sequence[str]
    ) -> None:
        notes = [text for text in around.below if text[:1] in SYMBOLS or text.startswith("Note")]
        near = [around.caption, *(notes if cast.is_paper else (*around.above, *around.below))]
        self._methods = methods
        # Beside the table, "the results are from" can only mean its own.
        self._near = [
            replace(each, is_general=each.is_general or bool(_pattern(_OF_THE_TABLE).search(each.clause)))
            for each in statements_in(map(with_plain_citations, near))
        ]
        number = table.number or next(iter(_TABLE.findall(table.caption or "")), ("",))[0]
        self._far = [each for each in in_text if not each.marks and (not each.tables or number in each.tables)]

    def of_marks(self, marks: frozenset[str]) -> RunBy | None:
        return _agreed([each for each in self._near if each.marks & marks])

    def of_method(
        self, method: str, benchmark: str, marks: frozenset[str], may_be_rival: bool, is_rival: bool
    ) -> RunBy | None:
        """Far from the table, "the baselines" are only those that are known to be rivals."""
        for statements, is_meant in ((self._near, may_be_rival), (self._far, is_rival)):
            named, general = [], []
            for each in statements:
                is_elsewhere = each.benchmarks and benchmark_name(benchmark).unversioned_key not in each.benchmarks
                if each.marks or each.but_marks & marks or is_elsewhere:
                    continue
                subject, *excepted = _BUT_FOR.split(_WHENCE.sub("", each.clause), maxsplit=1)
                if _names(subject, method):
                    named.append(each)
                elif each.is_general and is_meant and not _names("".join(excepted), method):
                    general += [] if any(_names(subject, other) for other in self._methods) else [each]
            if named or general:
                return _agreed(named or general)
        return None


def _agreed(statements: Sequence[Statement]) -> RunBy | None:
    said = {each.run_by for each in statements}
    return said.pop() if len(said) == 1 else None
