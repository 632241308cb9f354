"""What a `±` is, and of how many runs a number is the mean, as the headings and the text say."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from statistics import NormalDist
from typing import TypeVar

from kg.extract.paper.cast import SENTENCE_END, Cast
from kg.extract.tables.surroundings import Surroundings
from kg.extract.tables.values import Value
from kg.names.registry import spellings_of
from kg.names.spelling import CACHE_SIZE
from kg.read.table import Table
from kg.records import RunBy

Said = TypeVar("Said")

REPEATS = ("seed", "run")
_SIGN = r"(?:±|\+/-|\+-)"
_IN_HEADING = re.compile(rf"(?<=\S) ?(?:\((?:(?:[Mm]ean|[Aa]vg\.?) ?)?)?{_SIGN} ?[\w%. ]*\)?$")
_LEVEL = re.compile(
    r"(?<![\d.])(68|9[059]) ?(?:%|percent)|0\.(9[059]) c|(?<![a-z])ci[ _]?(9[059])\b|\b(9[059])[ _]?ci\b", re.I
)
_TIMES = re.compile(r"(?<![\w.])(2|two|twice|3|three|1\.96)(?: ?[×*x]| times)?(?: the)? ?$", re.I)
_A_TABLE = re.compile(r"\bTab(?:les?|s?\.)")
_SET_APART = re.compile(r"(?i)parenthes|bracket|subscript")
_DECIMAL = r"[0-9]*\.[0-9]+"
_BRACKETED = re.compile(rf"({_DECIMAL})%?(?: ?(?:,|[-–]|to) ?({_DECIMAL})%?)?")
_LONGEST_SENTENCE = 600


@dataclass(frozen=True, slots=True)
class Spread:
    """A kind of spread. The default is a standard error."""

    is_deviation: bool = False
    width: Decimal = Decimal(1)
    """In deviations or errors: 1.96 for a 95 percent interval."""
    is_interval: bool = False

    def stderr_and_sd(self, printed: Decimal | None) -> tuple[Decimal | None, Decimal | None]:
        if printed and self.width != 1:
            printed = Decimal(f"{printed / self.width:.4g}")
        return (None, printed) if self.is_deviation else (printed, None)


@cache
def _any(role: str) -> str:
    """Its words may be joined or shortened with stops, as in "std_dev" and "s.e.m."."""
    words = sorted(spellings_of(role, "spread_words"), key=len, reverse=True)
    return "(?:" + "|".join(word.replace(" ", r"\.?[-_ ]?") for word in words) + ")"


@cache
def _word(*roles: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_]){'(?:' + '|'.join(map(_any, roles)) + ')'}(?![^\W\d_])", re.I)


@cache
def _kinds() -> re.Pattern[str]:
    # "test-std" is a split, and "SE-Net" a model.
    return re.compile(
        rf"(?<![^\W\d_])(?<!test-)(?:(?P<error>{_any('error')}s?)|(?P<deviation>{_any('deviation')}s?)"
        rf"|(?P<interval>{_any('interval')}s?)|(?P<short_error>{_any('short error')})"
        rf"|(?P<short_deviation>{_any('short deviation')}))(?![^\W\d_]|-\w)",
        re.I,
    )


@lru_cache(CACHE_SIZE)
def spreads_in(text: str, is_heading: bool = False) -> frozenset[Spread]:
    found = set()
    for said in _kinds().finditer(text):
        kind, before = str(said.lastgroup), text[max(said.start() - 40, 0) : said.start()]
        is_announced = re.search(rf"(?i)(?:{_SIGN}|{_any('mean')}(?: and| \(|/)) ?(?:is |the |one |[123] ?)*$", before)
        if re.search(rf"(?i)\b{_any('size')} (?:\w+ )?$", before) and not is_heading:
            continue
        if kind == "interval":
            if level := _LEVEL.search(text[max(said.start() - 20, 0) : said.end() + 12]):
                z = NormalDist().inv_cdf(0.5 + int(level[level.lastindex or 0]) / 200)
                found.add(Spread(width=Decimal(f"{z:.2f}"), is_interval=True))
            elif is_heading or is_announced or "interval" in said[0].lower():
                found.add(Spread())
        elif is_heading or is_announced or not kind.startswith("short"):
            times = _TIMES.search(before)
            width = {"two": "2", "twice": "2", "three": "3"}.get(times[1].lower(), times[1]) if times else "1"
            found.add(Spread(kind.endswith("deviation"), Decimal(width)))
    return frozenset(found)


def without_spread(heading: str) -> str:
    """ "Acc" of "Acc ± std" and of "Acc (mean ± s.d.)"."""
    return _IN_HEADING.sub("", heading)


def spread_of(heading: str) -> str | None:
    """What a column of nothing but spreads is of: "acc" for "acc_std", and "" for "± 95% CI". None for any other."""
    found = None if re.search(rf"\S ?(?:{_SIGN}|\()", heading.replace("(%)", "")) else _kinds().search(heading)
    if not found or re.search(r"[^\W\d_]", heading[found.end() :]):
        return None
    return re.sub(r"(?:9[059] ?%?)?[\W_]*$", "", heading[: found.start()]).strip("± ")


@cache
def _counts() -> re.Pattern[str]:
    count = rf"(?<![\w.,/-])(?<!Table )(?<!\w\w = )(?<! of the )([0-9]{{1,3}}|{_any('count')})"
    return re.compile(
        rf"{count}[- ](?:times )?(?:{_any('kind of runs')},? ){{0,3}}(?:{_any('runs')}|({_any('attempts')}))\b"
        rf"|\b{_any('repeat')}\b[^.,;]{{0,60}}? {count} times\b(?! (?:\w+er|more|less|as)\b)"
        rf"|{count}-(?:seed|run) {_any('mean')}\b",
        re.I,
    )


def counts_runs(heading: str) -> bool:
    """As "Runs", "# seeds" and "n_runs"."""
    return bool(re.fullmatch(rf"(?i)(?:#|n|no|num|number)?[._ ]*(?:of )?{_any('runs')}", heading))


@lru_cache(CACHE_SIZE)
def runs_in(sentence: str) -> frozenset[int]:
    words, found = spellings_of("count", "spread_words"), set()
    for said in () if _word("picked").search(sentence) else _counts().finditer(sentence):
        count = (said[1] or said[3] or said[4]).lower()
        if not said[2] or _word("mean").search(sentence) or spreads_in(sentence):
            found.add(int(count) if count.isdigit() else words.index(count) + 2)
    return frozenset(found - {0, 1})


def _sentences(passages: Iterable[str]) -> list[str]:
    return [each[:_LONGEST_SENTENCE] for passage in passages for each in SENTENCE_END.split(passage) if each]


def _declares(sentence: str) -> bool:
    return "±" in sentence or bool(_word("mean", "reported").search(sentence))


@lru_cache(2)
def _on_all_tables(prose: str) -> list[str]:
    """Such as "We report the mean and standard deviation of five runs", in the set-up."""
    return [
        each
        for each in _sentences([prose])
        if re.search(r"(?i)report|\ball\b|results|±", each)
        and _declares(each)
        and not (_A_TABLE.search(each) or _word("other matter").search(each))
    ]


def _nearest(groups: Iterable[Sequence[str]], read: Callable[[str], frozenset[Said]]) -> tuple[Said | None, list[str]]:
    """What the first group to say anything says, and its sentences on that. None if it says several things."""
    for group in groups:
        if found := frozenset[Said]().union(*map(read, group)):
            return (None if len(found) > 1 else next(iter(found))), [each for each in group if read(each)]
    return None, []


class TableSpreads:
    """What the caption, the notes and the text say for a whole table."""

    def __init__(self, table: Table, around: Surroundings, cast: Cast) -> None:
        self._table, self._around, self._cast = table, around, cast

    @cached_property
    def _near(self) -> list[list[str]]:
        """The nearest first. A paper's table floats, so the paragraphs beside it are not about it."""
        around, cast = self._around, self._cast
        leads = {other.above[-1] for other in cast.tables if other.above and not other.caption}
        notes = [text for text in around.below[:3] if text not in leads or " above" in text]
        beside = [*around.above[:1], *around.headings[:1]]
        if cast.is_paper and around.caption:
            notes, beside = [text for text in notes if text[:40] not in cast.prose], []
        referring = [cast.text_of(cast.sentence(at)) for at in cast.references_to(self._table)]
        return [_sentences([around.caption]), _sentences([*beside, *notes]), list(filter(_declares, referring))]

    @cached_property
    def _kind(self) -> tuple[Spread | None, list[str]]:
        kind, said = _nearest(self._near, spreads_in)
        return (kind, said) if said else (_nearest([_on_all_tables(self._cast.prose)], spreads_in)[0], [])

    @cached_property
    def _runs(self) -> tuple[int | None, list[str]]:
        return _nearest(self._near, runs_in)

    @cached_property
    def _usual_runs(self) -> int | None:
        return _nearest([_on_all_tables(self._cast.prose)], runs_in)[0]

    @cached_property
    def _is_bracketed(self) -> bool:
        return any(_SET_APART.search(each) or re.search(r"(?i)mean \(", each) for each in self._kind[1])

    def stderr_and_sd(
        self, value: Value, beside: Decimal | None, headings: Sequence[str]
    ) -> tuple[Decimal | None, Decimal | None]:
        """`beside` is the spread in a column of its own. One of which nothing is said is taken for an error."""
        printed = value.number.spread if beside is None else beside
        bracketed = _BRACKETED.fullmatch(value.remark or "")
        if printed is None and not bracketed:
            return None, None
        headed, said = _nearest(([each] for each in headings), _heading_spreads)
        kind = (headed if said else self._kind[0]) or Spread()
        if printed is None and bracketed:
            first, second = Decimal(bracketed[1]), Decimal(bracketed[2] or 0)
            if bracketed[2] and kind.is_interval and first <= value.number.value <= second:
                printed = (second - first) / 2
            elif not bracketed[2] and (headed or (self._kind[0] and self._is_bracketed)):
                printed = first
        return kind.stderr_and_sd(printed)

    def runs(self, has_spread: bool, others_have: bool, run_by: RunBy | None) -> int | None:
        """Among numbers with a spread, one without was come by otherwise. The set-up speaks only of its own runs."""
        count, said = self._runs
        if not said:
            return self._usual_runs if has_spread and (run_by or not self._cast.is_paper) else None
        is_for_all = run_by is RunBy.AUTHORS or not any(map(_word("partial").search, said))
        is_for_all |= has_spread and not self._cast.is_paper
        return count if is_for_all and (has_spread or not others_have) else None


def _heading_spreads(heading: str) -> frozenset[Spread]:
    """Only after a sign or in brackets, or as the whole of it: a method may be called "SD 1.5"."""
    found = re.search(rf"(?:{_SIGN}|[(\[]).*", heading)
    return spreads_in(found[0] if found else heading if spread_of(heading) is not None else "", True)
