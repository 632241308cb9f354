"""Which stored results the cells of a draft stand for, by their labels and by the numbers that they share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from kg.ask.listing import by_key, grouped
from kg.ask.results import Result
from kg.audit.draft.matching.labels import Labelled, labelled_cells, terms_of
from kg.audit.draft.matching.likeness import Fit, Likeness, MeasureFit, name_words
from kg.audit.draft.matching.values import (
    digits_of,
    distance,
    has_spread_of,
    is_best_run,
    is_close,
    is_near,
    is_telling,
    may_show,
    shows,
)
from kg.audit.draft.reading import Draft
from kg.audit.settings import are_other_models, part_of, sized_name, value_key
from kg.audit.word_lists import listed
from kg.names import method_name

LEAST_OF_A_PATTERN = 2
# Measures that differ by less, as by one word that only the text has, fit as well.
_AS_GOOD = 0.35
_MOST_RUNS = 200


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    """A cell, and a stored result that it may stand for."""

    at: Labelled
    stored: Result
    method: Fit
    measure: MeasureFit
    agrees: bool
    in_row: int = 0
    in_column: int = 0
    """How many other cells of the row, and of the column, agree with the stored result's neighbours."""
    is_clear: bool = True
    """No other column fits as well, and no other cell shows the result."""

    @property
    def rank(self) -> tuple[int, bool, float]:
        return self.method, self.in_column >= LEAST_OF_A_PATTERN, self.measure.score

    @property
    def is_sure(self) -> bool:
        is_method = self.method is Fit.SAME or self.in_row >= LEAST_OF_A_PATTERN
        return self.is_clear and is_method and (self.measure.is_named or self.in_column >= LEAST_OF_A_PATTERN)


_Pair = tuple[Labelled, Result, Fit, MeasureFit]


def measure_of(stored: Result) -> Hashable:
    return stored.benchmark_id, stored.metric_id, part_of(stored)


def _table_of(stored: Result) -> Hashable:
    """An author's runs are one table, however many files they are in."""
    return None if stored.repeats else (stored.source_id, stored.table_id)


def stored_row(stored: Result) -> Hashable:
    return _table_of(stored), sized_name(stored)


def stored_column(stored: Result) -> Hashable:
    return _table_of(stored), stored.split, measure_of(stored)


def _is_set_apart(stored: Result, cell: Result) -> bool:
    if stored.split and cell.split and stored.split != cell.split:
        return True
    shared = (stored.protocol.keys() & cell.protocol.keys() & listed("decisive setting")) - listed("part setting")
    is_other_protocol = any(
        value_key(key, stored.protocol[key]) != value_key(key, cell.protocol[key]) for key in shared
    )
    return is_other_protocol or are_other_models(stored, cell)


def _attested(pairs: Sequence[_Pair]) -> list[Link]:
    """Two unlike names are one where a number that has no better place stands under both."""

    def linked(own: Iterable[_Pair]) -> list[Link]:
        return [
            Link(at, stored, method, measure, shows(at.cell, stored))
            for at, stored, method, measure in own
            if not _is_set_apart(stored, at.cell)
        ]

    alike = linked(each for each in pairs if not each[3].unlike)
    named = {(each.stored.benchmark_id, each.stored.metric_id) for each in alike if each.measure.is_named}
    unlike = [each for each in pairs if each[3].unlike and (each[1].benchmark_id, each[1].metric_id) not in named]
    placed = {each.stored.id for each in alike if each.agrees}
    witnesses = linked(each for each in unlike if each[1].id not in placed and may_show(each[0].cell, each[1]))
    same = {names for each in witnesses if each.agrees and is_telling(each.at.cell) for names in each.measure.unlike}
    return alike + linked(each for each in unlike if same.issuperset(each[3].unlike))


def _anchored(links: Sequence[Link]) -> list[Link]:
    agreeing = [each for each in links if each.agrees and is_telling(each.at.cell)]
    in_rows = {(each.at.row, stored_row(each.stored), each.at) for each in agreeing}
    in_columns = {(each.at.column, stored_column(each.stored), each.at) for each in agreeing}
    rows, columns = (Counter(each[:2] for each in own) for own in (in_rows, in_columns))

    def counted(link: Link) -> Link:
        row, column = (link.at.row, stored_row(link.stored)), (link.at.column, stored_column(link.stored))
        in_row = rows[row] - ((*row, link.at) in in_rows)
        return replace(link, in_row=in_row, in_column=columns[column] - ((*column, link.at) in in_columns))

    return list(map(counted, links))


def _likeliest(links: Sequence[Link]) -> list[Link]:
    """Those that fit best, or nearly so."""
    top = max(links, key=lambda each: (each.rank, each.in_row > 0))
    return [
        each
        for each in links
        if each.method >= min(top.method, Fit.WITHOUT_DETAIL)
        and each.rank[1] >= top.rank[1]
        and each.measure.score >= top.measure.score - _AS_GOOD
    ]


class Matches:
    def __init__(
        self,
        draft: Draft,
        stored: Sequence[Result],
        is_run: Callable[[Result], bool],
        on_same_benchmark: Callable[[Result, Result], bool],
    ) -> None:
        self.likeness, self._is_run, self._on_same_benchmark = Likeness(draft), is_run, on_same_benchmark
        self._rows_at = by_key(labelled_cells(draft) if stored else (), lambda each: each.row)
        self._rows = list(self._rows_at.values())
        self._rows_by_term: dict[str, set[int]] = defaultdict(set)
        for at, row in enumerate(self._rows):
            for term in terms_of(
                " ".join(name_words(name)) for name in (row[0].cell.method, row[0].cell.written.method)
            ):
                self._rows_by_term[term].add(at)
            self._rows_by_term[row[0].cell.method_id].add(at)
        self._measures: dict[Hashable, MeasureFit] = {}
        self._digits = {(measure_of(each), digits_of(run)) for each in stored for run in (each, *each.repeats)}
        named = grouped(stored, lambda each: (each.method_id, sized_name(each)))
        self._links = _anchored(_attested([pair for own in named for pair in self._pairs(own)]))
        self._by_cell = by_key(self._links, lambda each: each.at.cell.id)
        # A long log has many results that fit alike.
        kinds = {(each.at, each.stored.source_id, stored_column(each.stored), each.rank): each for each in self._links}
        self._rivals = by_key(kinds.values(), lambda each: each.at)
        self._meant = by_key(self._placed(), lambda each: each.at.cell.id)

    def _fitting_rows(self, results: Sequence[Result]) -> Iterator[tuple[Sequence[Labelled], Fit]]:
        first = results[0]
        words = name_words(sized_name(first))
        terms = [first.method_id, *(each for each in terms_of([" ".join(words)]) if not each.isdigit())]
        has_runs = any(map(self._is_run, results))
        if method_name(first.method).is_local and not has_runs:
            return
        found = sorted({at for term in terms for at in self._rows_by_term.get(term, ())})
        fits = {at: fit for at in found if (fit := self.likeness.of_method(first, self._rows[at][0]))}
        yield from ((self._rows[at], fit) for at, fit in fits.items())
        if has_runs and Fit.SAME not in fits.values():
            digits = {digits_of(run) for each in results[:_MOST_RUNS] for run in (each, *each.repeats)}
            for row in (row for at, row in enumerate(self._rows) if at not in fits):
                has_a_run = any(at.cell.is_bold and is_telling(at.cell) and digits_of(at.cell) in digits for at in row)
                if has_a_run or not row[0].table.is_quoted(row[0].cell):
                    yield row, Fit.OWN

    def _measure(self, stored: Result, measure: Hashable, at: Labelled) -> MeasureFit:
        """A row's label may name a part of the benchmark. For published results, the column's first cell will do."""
        key = measure, at if self._is_run(stored) else at.column
        if key not in self._measures:
            is_same = self._on_same_benchmark(stored, at.cell)
            self._measures[key] = self.likeness.of_measure(stored, at, on_same_benchmark=is_same)
        return self._measures[key]

    def _pairs(self, results: Sequence[Result]) -> Iterator[_Pair]:
        measures = by_key(results, lambda each: (measure_of(each), self._is_run(each)))
        for (row, fit), (key, own) in product(self._fitting_rows(results), measures.items()):
            is_run = key[1]
            for at in row if is_run or fit > Fit.OWN else ():
                if not (measure := self._measure(own[0], key, at)).unlike or is_run:
                    yield from ((at, each, fit, measure) for each in own)

    def _is_outdone(self, link: Link) -> bool:
        """The cell's labels fit another result better, as they do the right size."""
        return any(
            other.method > link.method and other.measure.score >= link.measure.score
            if other.stored.source_id != link.stored.source_id or other.method != link.method
            else other.rank > link.rank and stored_column(other.stored) != stored_column(link.stored)
            for other in self._rivals[link.at]
        )

    def _are_twins(self, a: Labelled, b: Labelled) -> bool:
        """One row that is printed in two tables."""
        own, other = ({each.cell.value for each in self._rows_at[at.row] if is_telling(each.cell)} for at in (a, b))
        return a.table is not b.table and len(own & other) >= max(LEAST_OF_A_PATTERN, min(len(own), len(other)) / 2)

    def _in_spite_of(self, shown: Sequence[Link], links: Sequence[Link]) -> list[Link]:
        """Where a result should stand too, though other cells show it: its best run, a twin row, better labels.

        A row of the right name that shows it is enough, since other tables are often of other experiments.
        """
        top = max(each.rank for each in shown)
        tables = {each.at.table.locator for each in _likeliest(shown)}
        is_settled = top[0] > Fit.OWN and any(is_telling(each.at.cell) and each.measure.is_named for each in shown)

        def is_due(link: Link) -> bool:
            at, is_elsewhere = link.at, link.at.table.locator not in tables
            is_its_row = link.method is Fit.SAME or (link.method > Fit.OWN and has_spread_of(at.cell, link.stored))
            if is_elsewhere and is_its_row and is_best_run(at.cell, link.stored):
                return True
            is_twin = is_elsewhere and any(self._are_twins(at, own.at) for own in shown)
            is_better = link.method > top[0] or (link.method == top[0] and link.measure.score > top[2] + _AS_GOOD)
            is_main = link.method is Fit.SAME and (at.cell.is_bold or top[0] < Fit.WITHOUT_DETAIL)
            is_open = is_main or not (is_settled and link.stored.repeats)
            return link.measure.is_named and (is_twin or (is_better and is_open))

        return list(filter(is_due, links))

    def _remoteness(self, link: Link) -> tuple[float, ...]:
        """The likeliest has a stored neighbour's digits, or is near, or has the runs' spread. Bold breaks a tie."""
        cell, stored = link.at.cell, link.stored
        is_taken_over = is_telling(cell) and (measure_of(stored), digits_of(cell)) in self._digits
        is_main = cell.is_bold and link.at.table.is_own(cell) and is_close(cell, stored)
        signs = is_taken_over, is_near(cell, stored), has_spread_of(cell, stored), *link.rank, is_main
        return *(-each for each in signs), distance(cell, stored)

    def _placed(self) -> Iterator[Link]:
        """A result belongs to the cells that show it. One that none shows belongs to the cell that fits best."""
        shown = {each for each in self._links if each.agrees and not self._is_outdone(each)}
        taken = {each.at for each in shown}
        explained = {(each.at, each.stored.method_id) for each in shown}
        for own in grouped(self._links, lambda each: each.stored.id):
            best = _likeliest(own)
            # A short number under other labels agrees by chance.
            least = min(each.measure.score for each in best) - _AS_GOOD
            found = [
                each for each in own if each in shown and (is_telling(each.at.cell) or each.measure.score >= least)
            ]
            if found:
                yield from _likeliest(found)
                best = self._in_spite_of(
                    found, [*best, *(each for each in own if is_best_run(each.at.cell, each.stored))]
                )
            elif any((each.at, each.stored.method_id) in explained for each in best):
                continue  # One of a sweep's results is in the draft, so the others need not be.
            free = [each for each in best if each.at not in taken and not self._is_outdone(each)]
            if link := min(free, key=self._remoteness, default=None):
                rivals = (each for each in best if each.at.column != link.at.column and each.rank >= link.rank)
                yield replace(link, is_clear=not found and not any(each.at.table is link.at.table for each in rivals))

    def row_of(self, at: Labelled) -> list[Labelled]:
        return self._rows_at[at.row]

    def possible(self, cell: Result) -> list[Link]:
        return self._by_cell.get(cell.id, [])

    def meant(self, cell: Result) -> list[Link]:
        """Either all agree with the cell or none does. The likeliest is first."""
        found = self._meant.get(cell.id, [])
        return sorted(
            found,
            key=lambda each: (
                each.rank,
                each.in_row,
                len(each.stored.settings.items() & cell.settings.items()),
                -distance(cell, each.stored),
            ),
            reverse=True,
        )
