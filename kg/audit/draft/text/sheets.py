"""A draft's tables as they are printed: each number with its labels, and with what the reader made of it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kg.ask.listing import by_key
from kg.audit.draft.reading import Draft
from kg.audit.draft.text.terms import AVERAGE, Terms, best_matched, names_among, terms_of
from kg.audit.printed import Entry, PrintedTable, Series
from kg.audit.word_lists import says
from kg.extract.paper.cast import SENTENCE_END
from kg.extract.tables.values import is_amount
from kg.read.table import Cell, Table

_LONGEST_LABEL = 60
_FAMILY = re.compile(r"[A-Z][^\W_]{2,}[-_]")


class Score:
    """A printed number, by its method and its measure, whichever way its table is turned."""

    def __init__(
        self, entry: Entry, method: Series, label: str, column: Series, measure: Hashable, sheet: "Sheet"
    ) -> None:
        self.text, self.value, self.decimals, self.place = entry.text, entry.value, entry.decimals, entry.place
        self.is_bold, self.result, self.sheet = entry.is_bold, entry.result, sheet
        self.method, self.method_label, self.block = method.at, label, method.block
        self.is_marked = method.is_marked or entry.is_marked
        self.column, self.measure_label = column.at, " ".join((*column.groups, column.name))
        # Its column, less the rows on another benchmark or under another protocol.
        self.measure = measure
        is_grey = bool(
            entry.cell and re.search(r"\\(?:text)?color\{\w*gr[ae]y|\\(?:gr[ae]y|demph)", entry.cell.written)
        )
        self.is_for_reference = is_grey or says("no rival", method.name)

    @property
    def is_own(self) -> bool:
        return self.method in self.sheet.own

    @property
    def is_a_mean(self) -> bool:
        return AVERAGE in self.sheet.telling_terms[self.measure]

    def is_kin_of(self, other: "Score") -> bool:
        """As "Finch-small" is of "Finch-large"."""
        found = _FAMILY.match(self.method_label)
        return found is not None and other.method_label.startswith(found[0])

    @property
    def rounding(self) -> float:
        return 0.5 * 10.0**-self.decimals

    @property
    def name(self) -> str:
        names = self.method_label, self.result.written.method if self.result else ""
        return _short(min(filter(None, names), key=len, default="its row"))

    @property
    def under(self) -> str:
        """As in "87.4 under LoCoMo"."""
        return f" under {_short(self.measure_label)}" * bool(self.measure_label)


def _short(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= _LONGEST_LABEL else f"…{label[-_LONGEST_LABEL:].partition(' ')[2]}"


@dataclass(eq=False)
class Sheet:
    table: Table | None
    caption: str
    title: tuple[str, ...]
    scores: list[Score] = field(default_factory=list)
    own: set[int] = field(default_factory=set)
    """The draft's own methods."""

    @cached_property
    def by_method(self) -> dict[int, list[Score]]:
        return by_key(self.scores, lambda each: each.method)

    @cached_property
    def by_column(self) -> dict[int, list[Score]]:
        return by_key(self.scores, lambda each: each.column)

    @cached_property
    def by_measure(self) -> dict[Hashable, list[Score]]:
        return by_key(self.scores, lambda each: each.measure)

    @cached_property
    def mostly_bold(self) -> set[int]:
        """The method with most of the bold, where none is known as the draft's own."""
        counts = Counter(each.method for each in self.scores if each.is_bold and not self.own)
        return {key for key, count in counts.items() if count > counts.total() / 2}

    @cached_property
    def method_terms(self) -> dict[int, Terms]:
        return {key: terms_of(own[0].method_label) for key, own in self.by_method.items()}

    @cached_property
    def measure_terms(self) -> dict[Hashable, Terms]:
        return {key: terms_of(f"{own[0].measure_label} {_as_read(own[0])}") for key, own in self.by_measure.items()}

    @cached_property
    def topic(self) -> Terms:
        """What the whole table is said to be on."""
        shared = frozenset.intersection(*self.measure_terms.values())
        if self.table and self.table.caption:
            return shared | terms_of(" ".join((self.caption, *self.title)))
        # The paragraphs that stand for a caption may hold the very sentence that is checked.
        around = (each for text in (self.caption, *self.title) for each in SENTENCE_END.split(text))
        return shared | terms_of(" ".join(each for each in around if not re.search(r"[0-9]\.[0-9]+(?![\w-])", each)))

    @cached_property
    def terms(self) -> Terms:
        return self.topic.union(*self.measure_terms.values(), *self.method_terms.values(), self._by_stem)

    @cached_property
    def telling_terms(self) -> dict[Hashable, Terms]:
        parts = [own for own in self.measure_terms.values() if AVERAGE not in own]
        shared = frozenset.intersection(*(parts if len(parts) > 1 else self.measure_terms.values()))
        return {key: own - shared for key, own in self.measure_terms.items()}

    def measures_in(self, said: Terms) -> set[Hashable]:
        return best_matched(self.telling_terms, said)

    def methods_in(self, said: Terms, names: Terms) -> set[int]:
        """A label is named in full, or by a name in it if no label with that name is named in full."""
        labels = {key: own for key, own in self.method_terms.items() if not all(map(str.isdigit, own & said))}
        whole = {key for key, own in labels.items() if own <= said}
        taken = self.topic_names.union(*(labels[key] for key in whole))
        found = whole | {key for key in best_matched(labels, said) if labels[key] & names - taken}
        return found.union(*(self._by_stem.get(each, ()) for each in names - taken))

    @cached_property
    def _by_stem(self) -> dict[str, list[int]]:
        """Where no label has "Finch" by itself, that names "Finch-base" and "Finch-large"."""
        labels = ((key, _FAMILY.match(own[0].method_label)) for key, own in self.by_method.items())
        stems = [(stem, key) for key, found in labels if found for stem in terms_of(found[0])]
        known = self.topic_names.union(*self.method_terms.values())
        return {
            stem: [key for _, key in own]
            for stem, own in by_key(stems, lambda each: each[0]).items()
            if stem not in known
        }

    @cached_property
    def topic_names(self) -> Terms:
        """A benchmark in a row's label names no method."""
        return terms_of(" ".join({each.result.benchmark for each in self.scores if each.result}))

    def direction(self, measure: Hashable) -> int:
        """1 where higher is better, -1 where lower is, and 0 where neither the reader nor the bold tells."""
        return _direction(self.by_measure[measure][0]) or self._direction_of_bold

    @cached_property
    def others_ranked(self) -> dict[Hashable, list[Score]]:
        """On each measure, the scores that are not the draft's own, the best first."""

        def rank(score: Score) -> float:
            return -(self.direction(score.measure) or 1) * score.value

        return {
            key: sorted((each for each in own if not each.is_own), key=rank) for key, own in self.by_measure.items()
        }

    @cached_property
    def best_own(self) -> set[Score]:
        found = (
            (self.direction(key) or 1, [each for each in own if each.is_own]) for key, own in self.by_measure.items()
        )
        return {max(own, key=lambda each: sign * each.value) for sign, own in found if own}

    @cached_property
    def _direction_of_bold(self) -> int:
        columns = [own for own in self.by_measure.values() if not _direction(own[0])]
        votes = Counter(
            sign for own in columns for sign in (1, -1) if max(own, key=lambda each: sign * each.value).is_bold
        )
        return next((sign for sign in votes if votes[sign] > 1 and not votes[-sign]), 0)

    @cached_property
    def _by_value(self) -> list[Score]:
        return sorted(self.scores, key=lambda each: abs(each.value))

    def between(self, low: float, high: float) -> list[Score]:
        """Signs aside."""
        first = bisect_left(self._by_value, low, key=lambda each: abs(each.value))
        return self._by_value[first : bisect_right(self._by_value, high, key=lambda each: abs(each.value))]


def _direction(score: Score) -> int:
    return {"higher": 1, "lower": -1}.get(score.result.direction or "", 0) if score.result else 0


def _as_read(score: Score) -> str:
    """The reader may name a mean after all the benchmarks that it is taken over."""
    each = score.result
    if not each:
        return ""
    benchmark = "" if AVERAGE in terms_of(score.measure_label) else each.benchmark
    return f"{benchmark} {each.metric} {each.split or ''} {each.protocol.get('subset', '')}"


def _labels(methods: Sequence[Series]) -> dict[Series, str]:
    """A size beside a name is part of it only where the name does not tell the rows apart."""
    bare = {
        own: " ".join(dict.fromkeys(each for each in own.labels if each and not is_amount(each))) for own in methods
    }
    counts = Counter(bare.values())
    return {own: label if label and counts[label] == 1 else own.name for own, label in bare.items()}


def _sheet(printed: PrintedTable, table: Table | None, own: set[str]) -> Sheet:
    sheet = Sheet(table, printed.caption, printed.title)
    labels = _labels(printed.methods)
    for entry in printed.entries:
        method, column, result = printed.method_of(entry), printed.measure_of(entry), entry.result
        what = (result.benchmark_id, result.metric_id, result.split, *result.protocol.items()) if result else ()
        sheet.scores.append(Score(entry, method, labels[method], column, (column.at, *what), sheet))
        is_own = (result and result.id in own) or says("own method", method.name)
        if is_own and not (says("run again", method.name) or says("own run", method.name)):
            sheet.own.add(method.at)
    return sheet


def sheets_of(draft: Draft) -> list[Sheet]:
    tables: dict[Cell | None, Table] = {
        cell: table for table in draft.reading.tables for row in table.rows for cell in row.cells
    }
    own = {each.id for table in draft.tables for each in table.results if table.is_own(each)}
    return [_sheet(each, tables.get(each.entries[0].cell), own) for each in draft.printed if each.entries]


def own_names(sheets: Sequence[Sheet], title: str) -> Terms:
    """What the draft calls its method: names in its own rows, or in its title, that no other row has."""
    own, others = Counter[str](), Counter[str]()
    for sheet in sheets:
        for method, (first, *_) in sheet.by_method.items():
            if method in sheet.own:
                own.update(names_among(f"{first.method_label} {first.result.method if first.result else ''}"))
            elif sheet.own:
                others.update(terms_of(first.method_label))
    most = max((count for name, count in own.items() if not others[name]), default=0)
    titular = names_among(title.partition(":")[0])
    names = {name for name, count in own.items() if not others[name] and (count == most or name in titular)}
    # The title has "Finch" where the rows have "Finch-2B".
    stems = {each for each in titular if any(name.startswith(each) for name in names)}
    return frozenset(
        names | {each for each in stems if len(each) > 2 and not any(name.startswith(each) for name in others)}
    )
