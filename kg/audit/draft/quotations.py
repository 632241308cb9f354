"""`value_mismatch`: a baseline's number is not the one that its source gives, and whose it is if the store tells."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from kg.ask.listing import by_key, grouped
from kg.ask.results import Result, place_of, printed
from kg.audit.coverage import Coverage
from kg.audit.draft.matching import LEAST_OF_A_PATTERN, Link, measure_of, stored_column, stored_row
from kg.audit.draft.matching.labels import Terms
from kg.audit.draft.matching.likeness import Fit, name_words
from kg.audit.draft.matching.values import SLIP, digits_of, distance, factor_onto, is_telling, shows
from kg.audit.draft.reading import Draft, DraftTable
from kg.audit.draft.runs import runs_of
from kg.audit.draft.stored_results import StoredResults
from kg.audit.flags import Flag, cited, flag, measure, some
from kg.audit.numbers import rounding
from kg.audit.settings import part_of, sized_name
from kg.audit.word_lists import listed, says
from kg.extract.tables.measured import UNNAMED_METRIC
from kg.extract.tables.words import words_in
from kg.names import method_name

_TEST, _VALIDATION = "test", "val"
_TOLD = 3
# Among more methods than this, one has any given number by chance.
_FEW_METHODS = 30
# Two papers that ran one method differ by this much, and so hit a close rival's number by chance.
_HAIR = 0.01
_OTHER_SCALE = 4
_OF_A_UNIT = (1, 100, 0.01)


@dataclass(frozen=True, slots=True)
class _Fault:
    link: Link
    origin: Result | None = None
    """The stored result whose number the cell has."""
    why: str = ""
    is_proven: bool = False


def _are_kin(a: Result, b: Result) -> bool:
    return name_words(a.method)[:1] == name_words(b.method)[:1]


def _times_off(a: float, b: float) -> float:
    return max(a / b, b / a)


def _kind_of_split(split: str | None) -> str | None:
    """One source's "dev" is another's "val"."""
    return _VALIDATION if split in listed("validation set") else split


def _splits_in(terms: Terms) -> set[str]:
    return {str(_kind_of_split(each)) for each in terms & {_TEST, *listed("validation set")}}


def _on_split(cell: Result, origin: Result) -> str:
    return f"{printed(cell)} is its number on {origin.split} ({place_of(origin)})."


class _Quotations:
    def __init__(
        self,
        table: DraftTable,
        stored: StoredResults,
        by_measure: dict[Hashable, list[Result]],
        usual_split: str | None,
    ):
        self._usual_split = usual_split
        self._table, self._stored, self._matches, self._by_measure = table, stored, stored.matches, by_measure

    def _others_in_column(self, link: Link) -> list[Result]:
        return [each for each in self._table.grid.columns[link.at.column[1]].values() if each.id != link.at.cell.id]

    def _agreeing_in_column(self, link: Link) -> list[Link]:
        return [each for cell in self._others_in_column(link) for each in self._matches.meant(cell) if each.agrees]

    def _other_scale(self, link: Link) -> _Fault | None:
        """The source's digits, on a scale that the rest of the column is not on."""
        cell, source = link.at.cell, link.stored
        others = sorted((each for each in self._others_in_column(link) if each.value > 0), key=lambda each: each.value)
        if min(cell.value, source.value) <= 0 or not others:
            return None
        power = 10.0 ** round(math.log10(cell.value / source.value))
        if abs(source.value * power - cell.value) > max(rounding(cell), rounding(source) * power):
            return None
        usual, is_unit = others[len(others) // 2], power in _OF_A_UNIT
        factors = (
            factor_onto(each.stored, each.at.cell)
            for each in self._agreeing_in_column(link)
            if (each.stored.source_id, each.stored.unit) == (source.source_id, source.unit)
        )
        # A low score of unknown unit is not taken for a fraction.
        right = source.value * next(factors, factor_onto(source, usual) if source.unit or not is_unit else 1)
        is_apart = all(_times_off(cell.value, each.value) > _OTHER_SCALE for each in others)
        is_further = _times_off(cell.value, usual.value) > _times_off(right, usual.value) * _OTHER_SCALE
        if not is_further or (is_unit and not is_apart):
            return None
        why = f"It is on another scale than its column, where it would be {right:.6g}."
        return _Fault(link, source, why, link.is_sure and is_telling(cell))

    def _split_of_column(self, link: Link) -> str | None:
        """Where the draft names none: that of the other quoted numbers, or else the draft's usual one."""
        shown = self._agreeing_in_column(link)
        splits = Counter(_kind_of_split(each.stored.split) for each in shown if each.stored.split)
        return splits.most_common(1)[0][0] if splits else self._usual_split

    def _unnamed_split(self, shown: Sequence[Link]) -> _Fault | None:
        link, cell = shown[0], shown[0].at.cell
        if cell.split or not is_telling(cell) or not all(each.stored.split for each in shown):
            return None
        twins = [
            each
            for each in self._matches.possible(cell)
            if (stored_row(each.stored), measure_of(each.stored)) == (stored_row(link.stored), measure_of(link.stored))
        ]
        named = {split for each in twins if (split := each.stored.split) and "".join(words_in(split)) in link.at.near}
        said = _splits_in(link.at.near) or named or _splits_in(link.at.caption)
        split = min(said) if said else self._split_of_column(link)
        if not split or len(said) > 1 or any(_kind_of_split(each.stored.split) == split for each in shown):
            return None
        right = next((each for each in twins if _kind_of_split(each.stored.split) == split), None)
        if right:
            return _Fault(right, link.stored, _on_split(cell, link.stored), bool(said) and link.is_sure)
        is_belied = said and link.is_sure and _kind_of_split(link.stored.split) in (_TEST, _VALIDATION)
        return (
            _Fault(link, None, f"That is its number on {link.stored.split}, and the table says {split}.")
            if is_belied
            else None
        )

    def _origin(self, link: Link) -> _Fault | None:
        """Another split's, size's or method's number."""
        cell, source = link.at.cell, link.stored
        on_measure = self._by_measure[measure_of(source)]
        same = [each for each in on_measure if shows(cell, each)] if is_telling(cell) else []
        if self._stored.is_read_from_a_paper(source):
            same = [each for each in same if (each.source_id, each.table_id) == (source.source_id, source.table_id)]
        in_column = [each for each in on_measure if stored_column(each) == stored_column(source)]
        printed_here = {each.method_id for each in self._others_in_column(link)}
        has = f"{printed(cell)} is"
        for each in same:
            if sized_name(each) == sized_name(source) and each.split and source.split and each.split != source.split:
                return _Fault(link, each, _on_split(cell, each), link.is_sure)
        for each in same:
            if sized_name(each) != sized_name(source) and _are_kin(each, source):
                kind = (
                    "size" if method_name(sized_name(each)).size != method_name(sized_name(source)).size else "variant"
                )
                why = f"{has} the number of another {kind}, {sized_name(each)} ({place_of(each)})."
                return _Fault(
                    link, each, why, link.is_sure and kind == "size" and bool(method_name(sized_name(cell)).size)
                )
        for each in same:
            is_near = len(on_measure) <= _FEW_METHODS or (each in in_column and len(in_column) <= _FEW_METHODS)
            is_near &= not self._stored.is_read_from_a_paper(each)
            if each.method_id != source.method_id and (is_near or each.method_id in printed_here):
                why = f"{has} the number of another method, {sized_name(each)} ({place_of(each)})."
                return _Fault(link, each, why, link.is_sure and bool(link.in_row or link.in_column))
        return None

    def _is_rest_of_column(self, link: Link) -> bool:
        column = link.stored.table_id, stored_column(link.stored)
        others = (each for cell in self._others_in_column(link) for each in self._matches.possible(cell))
        alike = (
            each for each in others if each.is_sure and (each.stored.table_id, stored_column(each.stored)) == column
        )
        known = grouped(alike, lambda each: each.at)
        return len(known) >= LEAST_OF_A_PATTERN and all(any(each.agrees for each in own) for own in known)

    def _is_copied_from(self, link: Link) -> bool:
        """The rest of its row or column is from that very table. A summary or a time may differ all the same."""
        cell, row = link.at.cell, stored_row(link.stored)
        others = (each for at in self._matches.row_of(link.at) for each in self._matches.possible(at.cell))
        alike = (each for each in others if each.at is not link.at and each.is_sure and stored_row(each.stored) == row)
        known = grouped(alike, lambda each: each.at)
        is_summary = says("summary", f"{cell.written.metric} {cell.method}") or cell.metric == UNNAMED_METRIC
        is_cost = says("cost", cell.metric)
        is_rest = link.in_row >= LEAST_OF_A_PATTERN and all(any(each.agrees for each in own) for own in known)
        is_rest = is_rest or (len(known) == link.in_row and self._is_rest_of_column(link))
        return is_rest and link.is_sure and not (is_summary or is_cost) and distance(cell, link.stored) < SLIP

    def _is_trusted_paper(self, link: Link, fault: _Fault | None) -> bool:
        """Papers differ in ways that no label tells."""
        cell, source = link.at.cell, link.stored
        origin = fault.origin if fault else None
        is_explained = (
            origin is not None
            and digits_of(origin) == digits_of(cell)
            and (_are_kin(origin, source) or distance(cell, source) > _HAIR)
        )
        is_tied = link.is_sure and bool(link.in_row or link.in_column >= LEAST_OF_A_PATTERN)
        gap = abs(source.value * factor_onto(source, cell) - cell.value)
        is_only_rounded = gap < 2 * max(rounding(cell), rounding(source) * factor_onto(source, cell))
        is_given_elsewhere = any(
            each.table_id != source.table_id and each.method_id == source.method_id and shows(cell, each)
            for each in self._by_measure[measure_of(source)]
        )
        return not (is_only_rounded or is_given_elsewhere) and (
            self._is_copied_from(link) or (is_explained and is_tied)
        )

    def _is_surely_the_source(self, link: Link) -> bool:
        """A metric without a name is the only one that the other side has."""
        cell, source = link.at.cell, link.stored
        if (source.benchmark_id, source.metric_id) == (cell.benchmark_id, cell.metric_id):
            return link.is_sure and not self._stored.incomparable(cell, source)
        if is_telling(source) and any(shows(at.cell, source) for at in self._matches.row_of(link.at)):
            return False  # It stands under a heading that was misread.
        metrics = {each.stored.metric_id for each in self._matches.possible(cell)}
        is_only_one = UNNAMED_METRIC in (cell.metric, source.metric) and len(metrics) == 1 and link.is_clear
        is_same = (source.benchmark_id, part_of(source)) == (cell.benchmark_id, part_of(cell))
        return link.is_sure or (is_only_one and is_same and link.method is Fit.SAME)

    def _is_trusted(self, link: Link, fault: _Fault | None) -> bool:
        if self._stored.is_read_from_a_paper(link.stored):
            return self._is_trusted_paper(link, fault)
        return link.method > Fit.OWN if fault else self._is_surely_the_source(link)

    def fault(self, links: Sequence[Link]) -> _Fault | None:
        links = [each for each in links if not self._stored.is_of_this_paper(each.stored)] or links
        if links[0].agrees:
            if any(self._stored.is_read_from_a_paper(each.stored) for each in links):
                return self._other_scale(links[0])
            return self._other_scale(links[0]) or self._unnamed_split(links)
        first = links[0]
        said = _splits_in(first.at.near) or _splits_in(first.at.caption) or {self._split_of_column(first) or _TEST}
        fitting = [each for each in links if first.at.cell.split or _kind_of_split(each.stored.split) in {*said, None}]
        for link in fitting or links:
            fault = self._other_scale(link) or self._origin(link)
            if self._is_trusted(link, fault):
                return replace(fault, is_proven=fault.is_proven and bool(fitting)) if fault else _Fault(link)
        return None

    def taken_over(self, cell: Result) -> _Fault | None:
        """Its source seems meant for another cell, or its name is no quotation's. Yet it has a neighbour's number."""
        links = self._matches.possible(cell)
        if any(each.agrees for each in links):
            return None
        fitting = (
            each
            for each in sorted(links, key=lambda each: each.rank, reverse=True)[:_TOLD]
            if each.method > Fit.OWN and not (each.stored.repeats or self._stored.is_read_from_a_paper(each.stored))
        )
        for link in fitting:
            is_measure = link.measure.is_named or link.in_column
            if (fault := self._origin(link)) and fault.origin:
                is_split = sized_name(fault.origin) == sized_name(link.stored)
                if is_split or (link.method is Fit.SAME and is_measure):
                    return replace(fault, is_proven=False)
        return None


def _told(fault: _Fault) -> str:
    cell, source = fault.link.at.cell, fault.link.stored
    has = f"{cell.written.method or cell.method} has {printed(cell)} for"
    if fault.link.agrees and not fault.origin:
        return f"{has} {measure(cell)} ({place_of(cell)}), as {place_of(source)} has. {fault.why}"
    unit = f" as {source.unit}" if source.unit and cell.unit and source.unit != cell.unit else ""
    settings = some((f"{key}={value}" for key, value in source.protocol.items() if len(value) < 30), most=3)
    name = f" for {sized_name(source)}" * (source.method_id != cell.method_id)
    return (
        f"{has} {measure(source)} ({place_of(cell)}), but the store has "
        f"{cited(source)}{unit}{name}{f' with {settings}' * bool(settings)}. {fault.why}"
    ).strip()


def _flag(faults: Sequence[_Fault], stored: StoredResults) -> Flag:
    more = f" {len(faults) - _TOLD} more in this row differ." * (len(faults) > _TOLD)
    cells = [each.link.at.cell for each in faults]
    evidence = [result for each in faults for result in (each.link.stored, each.origin) if result]
    is_proven = any(each.is_proven and not stored.is_read_from_a_paper(each.link.stored) for each in faults)
    return flag("value_mismatch", " ".join(map(_told, faults[:_TOLD])) + more, [*cells, *evidence], is_proven=is_proven)


def value_mismatches(draft: Draft, stored: StoredResults, coverage: Coverage) -> Iterator[Flag]:
    by_measure = by_key(stored.candidates, measure_of)
    if not stored.has_store:
        return
    # In some fields the test labels are hidden, and all report on the validation set.
    text = f"{draft.cast.prose} {draft.cast.captions}"
    usual_split = None if says("validation", text) and not says("test set", text) else _TEST
    for table in draft.tables:
        quotations, faults = _Quotations(table, stored, by_measure, usual_split), []
        for cell in table.results:
            if table.is_own(cell) or table.is_rerun(cell) or runs_of(cell, stored):
                continue
            links = stored.matches.meant(cell) if table.is_quoted(cell) else []
            fault = quotations.fault(links) if links else quotations.taken_over(cell)
            if fault or (links and links[0].agrees):
                coverage.checked("quoted number")
                faults += [fault] if fault else []
            elif table.is_quoted(cell):
                coverage.skipped("quoted number", "the store has no source that surely fits", place_of(cell))
        yield from (_flag(own, stored) for own in grouped(faults, lambda each: each.link.at.row))
