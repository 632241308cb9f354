"""Who is best? Each method once, on the boards that the evidence holds together."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from kg.ask import lookup
from kg.ask.baselines import within_limits
from kg.ask.engine import Engine
from kg.ask.evidence import Board, Boards, Evidence, in_base_unit, tally_of_boards
from kg.ask.formatting import counted, first_few
from kg.ask.leaderboard import why_empty
from kg.ask.linked_tables import measure_of
from kg.ask.listing import Listing, by_key, grouped
from kg.ask.noise import ties
from kg.ask.repeats import are_within_noise, beside_their_mean, finished_and_averaged, held_settings, unfinished_note
from kg.ask.results import Result, caveats, matching, number_of, printed, result_fields
from kg.ask.verdicts import comparable_groups
from kg.names import metric_name, split_name
from kg.names.benchmarks import usual_metric

_SIGNS = {"higher": -1, "lower": 1}
_NAMED = 3
_OTHERS_NAMED = 8


@dataclass(frozen=True, slots=True)
class Placing(Result):
    """A method on a board, with the result that first reported its number."""

    board: int
    """From 1. Methods are ranked only against those with the same number."""
    rank: int | None
    """None for a reference, for a method that stands alone, and where the direction is not known."""
    evidence: str
    """For its comparison with the first on its board, and for the first with the second."""
    score: float
    """The value on the scale of the board's first, since one table may print 0.55 where another prints 55."""
    within_noise_of: int | None
    """The best rank above its own that it may equal by chance. None also where no error is known."""
    sources: int
    """How many sources on the board print this number."""
    other_values: tuple[str, ...]
    """What else the board's tables print for the method."""
    board_label: str
    board_reason: str
    """Why the board stands apart from the first."""
    picked: str = ""
    """Where its own table has several numbers for it, which of them this is."""


@dataclass(frozen=True, slots=True)
class Entry:
    shown: Result
    """The origin, which may stand in a table that is not on the board."""
    printings: list[Result]
    score: Decimal
    others: list[Result]

    @property
    def margin(self) -> float | None:
        return self.shown.margin and self.shown.margin * float(self.score) / (self.shown.value or 1)

    @property
    def method_ids(self) -> set[str]:
        """Its own, and those under which it is copied."""
        return {each.method_id for each in (self.shown, *self.printings, *self.others)}


def _date(result: Result) -> str:
    return result.date or result.paper_date or "9999"


def _priority(result: Result) -> tuple[object, ...]:
    """Among the printings of one number."""
    return result.run_by != "authors", result.run_by == "quoted", _date(result), not result.repeats, result.id


class Ranking:
    """The boards of one benchmark by one metric."""

    def __init__(self, engine: Engine, results: Sequence[Result], asked: Set[str] | None = None) -> None:
        """All the results make the boards, but only numbers whose origin is among those `asked` for stand on them."""
        self._by_id = {each.id: each for each in results}
        groups = comparable_groups(engine, [each for each in results if each.protocol])
        self._group = {each.id: at for at, group in enumerate(groups) for each in group.members}
        self._boards = Boards(results, (group.members for group in groups if group.is_comparable))
        self.entries = {board: own for board in self._boards.all() if (own := self._entries(board, asked))}

    def _origin(self, result: Result) -> Result:
        return self._by_id.get(result.origin_id or "", result)

    def _score(self, result: Result) -> Decimal:
        return in_base_unit(result) * self._boards.column_of(result).factor

    def _entries(self, board: Board, asked: Set[str] | None) -> list[Entry]:
        """Best first. Of a method's numbers, its authors' own counts, then the most printed, a mean, and the best."""
        sign = _SIGNS.get(board.direction or "", 0)

        def standing(same: list[Result], lone: Set[str]) -> tuple[object, ...]:
            is_own = any(self._origin(each).run_by == "authors" for each in same)
            sources, is_lone = {each.source_id for each in same}, all(each.id in lone for each in same)
            return not is_own, -len(sources), is_lone, sign * self._score(same[0]), same[0].id

        found = []
        results = [each for each in board.results if asked is None or self._origin(each).id in asked]
        for own in grouped(results, lambda each: self._origin(each).method_id):
            chosen, *others = sorted(grouped(own, self._score), key=partial(standing, lone=beside_their_mean(own)))
            shown = min(map(self._origin, chosen), key=_priority)
            found.append(Entry(shown, chosen, self._score(chosen[0]), [same[0] for same in others]))
        return sorted(
            found, key=lambda each: (each.shown.is_reference, sign * each.score, each.shown.method.casefold())
        )

    def _evidence(self, a: Entry, b: Entry) -> Evidence:
        x, y = a.shown, b.shown
        if x.report_id and x.report_id == y.report_id and self._boards.column_of(x) is self._boards.column_of(y):
            return Evidence.SAME_REPORT
        if self._group.get(x.id, x.id) == self._group.get(y.id, y.id):
            return Evidence.SAME_PROTOCOL
        columns = {self._boards.column_of(each) for each in a.printings}
        if any(self._boards.column_of(each) in columns for each in b.printings):
            return Evidence.SIDE_BY_SIDE
        return Evidence.LINKED

    def placings(self, board: Board, entries: Sequence[Entry], number: int, reason: str) -> Iterator[Placing]:
        """`entries` are those of the board that are asked for."""
        direction, first = board.direction, entries[0]
        rivals = [each for each in entries if not each.shown.is_reference]
        scale = next((each.score / number_of(each.shown) for each in entries if each.score), Decimal(1))
        ranks: list[int] = []
        for at, each in enumerate(rivals if direction and rivals[1:] else ()):
            ranks.append(ranks[-1] if at and each.score == rivals[at - 1].score else at + 1)
        scores = [(float(each.score), each.margin) for each in rivals[: len(ranks)]]
        tied = ties(scores, ranks, lambda a, b: are_within_noise(rivals[a].shown, rivals[b].shown))
        label = _label(board)
        for at, each in enumerate(entries):
            other = first if at else entries[1] if entries[1:] else None
            rank, tie = (ranks[at], tied[at]) if at < len(ranks) else (None, None)
            own = result_fields(each.shown)
            own["direction"] = direction
            yield Placing(
                **own,
                board=number,
                rank=rank,
                evidence=(self._evidence(each, other) if other else Evidence.NONE).value,
                score=float(each.score / scale),
                within_noise_of=tie,
                sources=len({one.source_id for one in each.printings}),
                other_values=tuple(f"{printed(one)} ({one.source})" for one in each.others),
                board_label=label,
                board_reason=reason,
                picked=_picked(each),
            )


def _picked(entry: Entry) -> str:
    """The best of many tries is higher than one try would be, which a reader must know."""
    own = held_settings(entry.shown)
    others = [each for each in entry.others if each.table_id == entry.shown.table_id]
    lone = beside_their_mean([entry.shown, *others])
    tries = [held_settings(each) for each in others if each.id not in lone]
    varied = [f"{key} = {value}" for key, value in own.items() if any(each.get(key) != value for each in tries)]
    if varied:
        is_single = not entry.shown.runs and any(each.repeats for each in others)
        return f"one of {len(tries) + 1} settings: {first_few(varied, _NAMED)}" + ", in a single run" * is_single
    return f"one of {len(tries) + 1} values that its table gives" * bool(tries)


def _label(board: Board) -> str:
    first, sources = board.results[0], {each.source_id for each in board.results}
    said = "; ".join(f"{key} = {value}" for key, value in board.usual.items()) or "protocol not recorded"
    return f"{first.benchmark}; {said}; from {counted(len(sources), 'source') if len(sources) > 1 else first.source}"


def _order(board: Board, entries: Sequence[Entry]) -> tuple[object, ...]:
    """The largest first, where a paper's own variants count once. Boards on a part of the benchmark come last."""
    rivals = {each.shown.source_id if each.shown.run_by == "authors" else each.shown.id for each in entries}
    return (
        board.is_on_a_subset,
        -len(rivals),
        -len(entries),
        -len(board.columns),
        min(each.shown.id for each in entries),
    )


def why_apart(board: Board, first: Board) -> tuple[Evidence, str]:
    """As it is said of `board`."""
    own, other = board.columns[0].results[0], first.columns[0].results[0]
    if own.benchmark_id != other.benchmark_id:
        return Evidence.NONE, f"it is on {own.benchmark}, not {other.benchmark}"
    if keys := board.differences(first):
        return Evidence.NONE, "; ".join(
            f"its {key} is {board.recorded[key]}, not {first.recorded[key]}" for key in keys
        )
    said = tally_of_boards(board, first)
    if said.different:
        values = [f"{a.method} {printed(a)} against {printed(b)}" for a, b in said.different]
        evidence = Evidence.CONFLICTING if said.is_conflict else Evidence.NONE
        return evidence, f"it scores shared baselines differently: {first_few(values, _NAMED)}"
    return Evidence.NONE, f"it prints {'too few' if said.alike else 'no'} baselines with the same numbers"


def by_headline(results: Sequence[Result]) -> list[list[Result]]:
    """By metric: first the registry's for the benchmark, then what sources put forward, and then the commonest."""

    def order(own: list[Result]) -> tuple[object, ...]:
        usual = usual_metric(own[0].benchmark)
        is_usual = usual is not None and metric_name(usual).name.key == metric_name(own[0].metric).name.key
        sources = {each.source_id for each in own}
        return not is_usual, -sum(each.is_headline for each in own), -len(sources), -len(own), own[0].metric_id

    return sorted(grouped(results, lambda each: each.metric_id), key=order)


def best(
    engine: Engine, benchmark: str, metric: str | None, split: str | None, max_size: str | int | None, until: str | None
) -> Listing[Placing]:
    # A table that records no split may be linked to one that does, so a split narrows the boards and not the results.
    named = engine.naming.benchmark(benchmark)
    split, name = split_name(split) if split else named.split, named.name.spelling if named.split else benchmark
    found = matching(engine, (), [name], [metric] if metric else [])
    on_metric, *others = by_headline(finished_and_averaged(engine, found)) or [[]]
    if not on_metric:
        return Listing([], unfinished_note(found) or [why_empty(engine, name, [metric] if metric else [])])
    kept, notes = within_limits(on_metric, max_size, until)
    notes += unfinished_note(found)
    rankings = [Ranking(engine, own, {each.id for each in kept}) for own in by_key(on_metric, measure_of).values()]
    boards = [(each, board, entries) for each in rankings for board, entries in each.entries.items()]
    filled = [each for each in boards if not split or each[1].recorded.get("split") == split]
    filled.sort(key=lambda each: _order(*each[1:]))
    rows = [
        row
        for number, (ranking, board, entries) in enumerate(filled, 1)
        for row in ranking.placings(board, entries, number, why_apart(board, filled[0][1])[1] if number > 1 else "")
    ]
    if len(filled) < len(boards):
        notes.append(f"Left out, since their split is not {split}: {counted(len(boards) - len(filled), 'board')}.")
    if others:
        notes.append(f"Other metrics: {first_few([own[0].metric for own in others], _OTHERS_NAMED)}.")
    if longer := lookup.longer_benchmark_names(engine, name):
        notes.append(f"Kept apart as other benchmarks: {first_few(longer, _OTHERS_NAMED)}.")
    return Listing(rows, [*notes, *caveats(engine, kept), *["No result is within those limits."] * (not rows)])
