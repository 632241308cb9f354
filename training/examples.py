"""For each choice that the interpreter makes, the evidence that it sees in a labelled document, and what is right."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from documents import DIFFERENCES, Labelled, TableLabels

from kg.extract.paper.own_method import own_method, own_method_evidence
from kg.extract.tables import roles
from kg.extract.tables.candidates import Candidate
from kg.extract.tables.columns import text_of
from kg.extract.tables.context import NONE, Context
from kg.extract.tables.grid import Axis, Grid, Level, grid_of
from kg.extract.tables.hints import places_in
from kg.extract.tables.interpreter import Interpreter, Outcome, listed_methods
from kg.extract.tables.kinds import table_evidence
from kg.extract.tables.labels import is_registered
from kg.extract.tables.level_evidence import caption_evidence, level_evidence
from kg.extract.tables.measures import ResultTable
from kg.extract.tables.numbers import Series
from kg.extract.tables.prose import without_filler
from kg.extract.tables.surroundings import Surroundings
from kg.extract.tables.words import sample
from kg.extract.weights import Features, Models
from kg.names.usage import usage_key
from kg.read.document import Document
from kg.read.table import Reading
from kg.records import Role

Case = tuple[Sequence[Features], Sequence[bool], float]
"""The evidence, what is right, and its weight."""

ROLES = tuple(role.value for role in Role)
CONTENTS = ("scores", "labels", "change")
KINDS = ("results", "other")
EXCEPTIONS = ("none", "benchmark", "metric", "variant", "subset", "nothing")
NAMERS = ("text", "labels")
ONE = ("weight",)
_LABELS_OF_A_LEVEL = 6


def _case(evidence: Features, outcomes: Sequence[str], right: str, weight: float = 1) -> Case:
    return [evidence], [outcome == right for outcome in outcomes], weight


class LabelledGrid:
    def __init__(self, outcome: Outcome, labels: TableLabels) -> None:
        self.labels = labels
        self._places = {cell: (row - 1, column - 1) for cell, (row, column) in places_in(outcome.table).items()}
        self.series: list[Case] = []
        self.grid: Grid
        self.around: Surroundings

    def content(self, series: Series, axis: Axis) -> str:
        row, column = self._places.get(series.cells[-1], (-1, -1))
        letters = self.labels.letters.get(f"r{row}" if axis is Axis.ROW else f"c{column}")
        return "scores" if not letters else "change" if letters == DIFFERENCES else "labels"

    def roles(self, level: Level) -> dict[str, Role]:
        found = {}
        for cell in level.cells:
            if (text := text_of(cell)) in level.labels and text not in found and cell:
                row, column = self._places.get(cell, (-1, -1))
                line = "g" if level.kind == "group" else f"c{column}" if level.kind == "column" else f"r{row}"
                if role := self.labels.role(f"r{row}c{column}", line):
                    found[text] = role
        return found

    def role(self, level: Level) -> Role | None:
        return next((role for role, _ in Counter(self.roles(level).values()).most_common(1)), None)


class Lesson:
    """One labelled document, as the interpreter sees it with the models fitted so far."""

    def __init__(
        self, number: int, document: Labelled, reading: Reading, models: Models, is_copy: bool = False
    ) -> None:
        self.number, self.is_copy = number, is_copy
        self._document, self._models = document, models
        self._interpreter = Interpreter(reading, Document(document.source.path.rpartition("/")[2], b""), models)
        self._judge = self._interpreter.judge
        self._grids: list[LabelledGrid] = []
        self._context: Context
        self._cases: dict[Role, list[Case]] = {}
        self._names: dict[ResultTable, dict[str, list[str]]] = {}

    def _lay_out(self, by_labels: bool) -> list[LabelledGrid]:
        found = []
        for outcome in self._interpreter.outcomes:
            labels = self._document.tables.get(outcome.locator)
            for block, columns, around in self._interpreter.blocks_of(outcome) if labels else ():
                assert labels
                own = LabelledGrid(outcome, labels)

                def weigh(series: Series, axis: Axis, evidence: Features, own: LabelledGrid = own) -> dict[str, float]:
                    if not by_labels:
                        return self._models["numbers"].chances(evidence)
                    right = own.content(series, axis)
                    own.series.append(_case(evidence, CONTENTS, right, 0.5 if axis is Axis.ROW else 1))
                    return {content: float(content == right) for content in CONTENTS}

                own.grid, own.around = grid_of(block, columns, self._judge, weigh), around
                found += [own] if own.grid.columns and own.grid.lines else []
        return found

    def _with_results(self) -> list[LabelledGrid]:
        self._grids = self._grids or self._lay_out(by_labels=False)
        return [each for each in self._grids if each.labels.letters]

    def label(self) -> Iterator[Case]:
        pairs: set[tuple[str, Role]] = set()
        for each in [] if self.is_copy else self._lay_out(by_labels=True):
            for level in each.grid.levels:
                own = list(each.roles(level).items())
                pairs.update(sample(own, _LABELS_OF_A_LEVEL), own[-1:])
        self._judge.forget()
        return (_case(self._judge.evidence(text), ROLES, role) for text, role in sorted(pairs))

    def numbers(self) -> Iterator[Case]:
        for each in self._lay_out(by_labels=True):
            usual = [case for case in each.series if case[1][0]]
            kept = sample(usual, 8)
            if each.labels.letters:
                yield from (
                    (evidence, right, weight * (len(usual) / len(kept)) ** 0.5) for evidence, right, weight in kept
                )
                yield from (case for case in each.series if not case[1][0])

    def table(self) -> Iterator[Case]:
        self._with_results()
        for each in self._grids:
            evidence = table_evidence(each.grid, self._judge, each.around.introduction, each.around.headings)
            yield _case(evidence, KINDS, KINDS[not each.labels.letters])

    def level(self) -> Iterator[Case]:
        for each in self._with_results():
            evidence = level_evidence(each.grid, self._judge, each.around.introduction)
            for level, own in zip(each.grid.levels, evidence, strict=True):
                if role := each.role(level):
                    yield _case(own, ROLES, role)

    def reading(self) -> Iterator[Case]:
        for each in self._with_results():
            evidence = level_evidence(each.grid, self._judge, each.around.introduction)
            readings = roles.readings(list(map(self._models["level"].chances, evidence)))
            right, said = list(map(each.role, each.grid.levels)), caption_evidence(each.around.introduction)
            hits = [sum(a is b for a, b in zip(reading, right, strict=True)) for reading, _ in readings]
            yield [roles.reading_evidence(each.grid, *one, said) for one in readings], [n == max(hits) for n in hits], 1

    def exception(self) -> Iterator[Case]:
        for each in self._with_results():
            roles.choose_roles(each.grid, self._judge, each.around.introduction, {})
            for level in each.grid.levels:
                right = (
                    each.roles(level) if each.role(level) is level.role is not Role.METHOD and level.labels[1:] else {}
                )
                for text, evidence in roles.exception_evidence(each.grid, level, self._judge).items() if right else ():
                    is_other = right.get(text) is not level.role and right.get(text) in EXCEPTIONS
                    yield _case(evidence, EXCEPTIONS, right[text] if is_other else "none")

    def _result_tables(self) -> list[ResultTable]:
        for outcome in self._interpreter.outcomes:
            if not outcome.blocks and not outcome.explanation:
                self._interpreter.read_blocks(outcome)
        return [table for outcome in self._interpreter.outcomes for table in outcome.blocks]

    def own_method(self) -> Iterator[Case]:
        if not self._judge.cast.prose:
            return
        evidence = own_method_evidence(self._judge.cast, listed_methods(self._result_tables()))
        keys = [usage_key(name or "") for name in evidence]
        # The first spelling is the one that tables use, so any other is right only where that one is no candidate.
        spellings = [{*map(usage_key, self._document.own[:1])}, {*map(usage_key, self._document.own)}, {""}]
        wanted = next(each for each in spellings if not each.isdisjoint(keys))
        yield list(evidence.values()), [key in wanted for key in keys], 1

    def benchmark(self) -> list[Case]:
        self._cases = self._choose()
        return self._cases.pop(Role.BENCHMARK)

    def metric(self) -> list[Case]:
        return self._cases.pop(Role.METRIC)

    def _choose(self) -> dict[Role, list[Case]]:
        """From both rounds, since one model serves both."""
        tables = self._result_tables()
        own = own_method(self._judge.cast, listed_methods(tables), self._models)[0]
        context = Context(tables, self._judge, own)
        labels = {each.number: self._document.tables.get(each.locator) for each in self._interpreter.outcomes}
        names = {table: said.names if (said := labels[table.number]) else {} for table in tables}
        cases: dict[Role, list[Case]] = {Role.BENCHMARK: [], Role.METRIC: []}
        for table in tables:
            table.benchmark, table.metrics = None, {}
        for _ in range(1 + (len(tables) > 1)):
            known, key = context.known(Role.BENCHMARK), context.pool(Role.BENCHMARK).key
            for table in tables:
                if "b" in names[table] and any(not each.subject.benchmark for each in table.measures):
                    cases[Role.BENCHMARK].append(
                        _choice(context.benchmark_candidates(table, known), names[table]["b"], key, 0.5)
                    )
            context.choose_benchmarks()
            known, key = context.known(Role.METRIC), context.pool(Role.METRIC).key
            for table in tables:
                # Where the metric differs between the benchmarks, no one label holds.
                lacking = list(table.lacking_metrics)
                for benchmark in (
                    sample(lacking, 2) if names[table].get("e") or ("e" in names[table] and not lacking[1:]) else ()
                ):
                    candidates = context.metric_candidates(table, benchmark, known)
                    cases[Role.METRIC].append(_choice(candidates, names[table]["e"], key, 0.5 / min(len(lacking), 2)))
            context.choose_metrics()
        self._context, self._names = context, names
        return cases

    def extent(self) -> Iterator[Case]:
        """For each name that was last chosen, if it is right or part of what is right."""
        for table, names in self._names.items():
            chosen = {
                "b": (Role.BENCHMARK, table.benchmark),
                "e": (Role.METRIC, next(iter(table.metrics.values()), None)),
            }
            for letter, (role, choice) in chosen.items():
                if choice and names.get(letter):
                    key = self._context.pool(role).key
                    forms = self._context.extents.forms(role, choice, table.around.caption)
                    wanted = {key(name) for spelling in names[letter] for name in (spelling, without_filler(spelling))}
                    first = next((form for form in forms if key(form) in wanted), None)
                    # Of several spellings, a longer one is as good only if the caption or other papers use it.
                    is_used = [form in table.around.caption or is_registered(role, form) for form in forms]
                    right = [
                        form == first or (used and key(form) in wanted and form == without_filler(form))
                        for form, used in zip(forms, is_used, strict=True)
                    ]
                    if first and len(forms) > 1:
                        yield list(forms.values()), right, 1

    def close_call(self) -> Iterator[Case]:
        for outcome in self._interpreter.outcomes:
            labels = self._document.tables.get(outcome.locator)
            for table in outcome.blocks if labels else ():
                assert labels
                for role, level, evidence in self._context.close_calls(table):
                    if right := LabelledGrid(outcome, labels).role(level):
                        yield _case(evidence, NAMERS, NAMERS[right is role])


def _choice(
    candidates: dict[str, Candidate], spellings: Sequence[str], key: Callable[[str], str], weight: float
) -> Case:
    """Right is one of the spellings or, failing that, a longer form of one, or else a shorter."""
    keys, crude = {*map(key, spellings)}, {*map(usage_key, spellings)}
    forms = {own: usage_key(each.name) for own, each in candidates.items() if own}
    ranks = (
        {own for own, form in forms.items() if own in keys or form in crude},
        {own for own, form in forms.items() if any(len(one) > 2 and one in form for one in crude)},
        {own for own, form in forms.items() if any(len(form) > 2 and form in one for one in crude)},
        {NONE},
    )
    right = next(filter(None, ranks))
    return [each.evidence for each in candidates.values()], [own in right for own in candidates], weight
