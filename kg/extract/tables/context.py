"""Chooses the benchmark and the metric that a table's labels leave out, so that the document's tables agree."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.extract.tables.abbreviations import in_full
from kg.extract.tables.agreement import Known, agreement, fit_of_values, kinship, presumed, usual_metrics
from kg.extract.tables.candidates import TRAINED_ON, Candidate, Candidates, related
from kg.extract.tables.close_calls import close_call_evidence, level_in_doubt
from kg.extract.tables.data_lists import data_by_label, listed_metric
from kg.extract.tables.extents import Extents
from kg.extract.tables.grid import Level
from kg.extract.tables.label_evidence import LabelJudge
from kg.extract.tables.labels import is_benchmark, looks_like_method, read_label
from kg.extract.tables.measures import Choice, ResultTable
from kg.extract.tables.pool import Pool
from kg.extract.tables.stated_data import (
    is_no_data,
    lists_data_sets,
    or_stated,
    stated_data,
    weigh_statements,
    with_variant,
)
from kg.extract.tables.stated_metrics import as_stated, said_of_benchmark
from kg.extract.tables.subjects import usual_direction
from kg.extract.tables.words import is_a, mentions, words_in
from kg.extract.weights import Features, graded
from kg.names import metric_name
from kg.names.benchmarks import implied_metric
from kg.names.metrics import is_metric
from kg.names.usage import known_role, usage_key
from kg.records import Role

NONE = ""
"""The candidate that says that the document does not name it."""
_MOST_TABLES_COMPARED = 60
USUAL = "what is usual for the benchmark"
_OF_THIS_TABLE = (
    "in the caption's opening",
    "in the caption's rest",
    "in the table's other labels",
    "in a sentence on it",
    "said with the benchmark",
)
_SOURCE = ("close, before →", "before →", "close, before to")
_TARGET = ("close, after →", "after →", "close, after to")
_ALONE = ("the only proper name in the caption's opening", "the only one that is known or called data")
_CAPTIONED_AND_ANCHORED = ("in the caption's opening", "in its anchor")
_TOLD = 0.6
"""Enough for labels to outweigh a guess from the text, and little enough to leave a doubt."""
_LEAST_CHANCE = 0.2
_LEAST_CHANCE_OF_DIRECTION = 0.6


def _without_its_object(metric: str) -> str | None:
    """A task, a benchmark or a model before a known metric makes no other metric of it."""
    label = read_label(metric)
    if is_metric(metric) or not label.metric or not is_metric(label.metric) or not metric.endswith(label.metric):
        return None
    is_object = label.benchmark or any(mentions(role, label.rest or "") for role in ("task name", "model family"))
    is_same = usual_direction(metric) == usual_direction(label.metric)
    return label.metric if is_object and is_same and "human" not in metric.lower() else None


def _is_spread(metric: Candidate, table: ResultTable) -> bool:
    """In "with standard errors" the text speaks of what follows the ±, unlike a caption that opens with them."""
    name = metric.name.lower().removesuffix("s")
    if table.around.caption.lower().startswith((name, f"standard {name}")):
        return False
    return (len(name) > 3 and is_a("spread", name)) or (name == "error" and "close, after standard" in metric.evidence)


def _are_akin(one: str, other: str) -> bool:
    """As "F1-score" and "micro-F1" are, or "PSNR" and "cPSNR"."""
    short, long = sorted(({*words_in(name)} - {"score"} for name in (one, other)), key=len)
    return bool(short) and (short <= long or bool(related([usage_key(one)], usage_key(other))))


class Context:
    def __init__(self, tables: Sequence[ResultTable], judge: LabelJudge, own: str | None) -> None:
        self.tables, self._judge, self._own = tables, judge, own
        subjects = [subject for table in tables[:_MOST_TABLES_COMPARED] for subject in table.subjects[:100]]
        self._labelled = {
            Role.BENCHMARK: [each.benchmark for each in subjects if each.benchmark],
            Role.METRIC: [each.metric for each in subjects if each.metric],
        }
        levels = (
            level
            for table in tables[:_MOST_TABLES_COMPARED]
            for level in table.grid.levels
            if level.role is Role.METHOD
        )
        labels = {text for level in levels for text in level.labels[:100]}
        self._methods = {usage_key(name) for text in labels for name in (text, re.split(r"[ (-]", text)[0])}
        self._in_labels = {
            usage_key(word)
            for table in tables[:_MOST_TABLES_COMPARED]
            for level in table.grid.levels[:10]
            if level.role in (Role.METHOD, Role.VARIANT)
            for text in (level.heading, *level.labels[:30])
            for word in (text, *re.split(r"[ ()+/,]", text[:100]))
        }
        self.extents = Extents(judge.cast)
        self._pools: dict[Role, Pool] = {}
        self._candidates: dict[tuple[ResultTable, Role], dict[str, Candidate]] = {}

    def pool(self, role: Role) -> Pool:
        if role not in self._pools:
            self._pools[role] = Pool(role, self._judge, self._labelled[role], self._own)
        return self._pools[role]

    def _of_table(self, table: ResultTable, role: Role) -> dict[str, Candidate]:
        if (table, role) not in self._candidates:
            digits = {number for each in table.measures for number in each.digits}
            around = table.around
            stated = stated_data(around.caption, around.headings, self._judge.cast) if role is Role.BENCHMARK else ()
            found = Candidates(
                self.pool(role), table.table, around, table.other_labels(), table.words(), digits, stated
            ).found
            self._add_what_tables_show(table, found)
            self._candidates[table, role] = {
                key: each
                for key, each in found.items()
                if not self._is_method(role, each)
                and not (each.place == "the text" and self.pool(role).is_only_thanked(key))
                and not (is_no_data(each, self._own) if role is Role.BENCHMARK else self._is_no_metric(each, table))
            }
        return self._candidates[table, role]

    def _is_no_metric(self, candidate: Candidate, table: ResultTable) -> bool:
        name = candidate.name
        is_model = is_a("no benchmark", name) and name.endswith("s") and not is_metric(name)
        return is_model or name in data_by_label(self._judge.cast) or _is_spread(candidate, table)

    def _add_what_tables_show(self, table: ResultTable, candidates: dict[str, Candidate]) -> None:
        """Under "Left: Wren. Right: Finch.", the second table is on the second name."""
        caption = table.around.caption
        parts = sorted({each.number for each in self.tables[:_MOST_TABLES_COMPARED] if each.around.caption == caption})
        named = [each for each in candidates.values() if each.is_known_in_caption]
        if len(parts) == len(named) > 1 and table.number in parts:
            for number, each in zip(parts, named, strict=True):
                each.evidence["in its turn" if number == table.number else "in another's turn"] = 1
        for each in candidates.values():
            each.evidence["in the labels of methods"] = usage_key(each.name) in self._in_labels

    def _is_method(self, role: Role, candidate: Candidate) -> bool:
        """A name that heads rows of methods is no benchmark or metric, unless it is known or said to be one."""
        is_said = any(f"before {word}" in candidate.evidence for word in ("dataset", "benchmark", "test", "validation"))
        is_said |= all(map(candidate.evidence.get, ("follows on directly", "a label in another table")))
        key = usage_key(candidate.name)
        is_model = key in self._methods or (role is Role.BENCHMARK and looks_like_method(candidate.name))
        return is_model and not is_said and not known_role(key) and "called data" not in candidate.evidence

    def known(self, role: Role) -> dict[str, list[Known]]:
        other_role = Role.METRIC if role is Role.BENCHMARK else Role.BENCHMARK
        found = defaultdict(list)
        for table in self.tables[:_MOST_TABLES_COMPARED]:
            for measure in table.measures[:100]:
                (name, chance), (other, _) = (
                    table.named(role, measure.subject),
                    table.named(other_role, measure.subject),
                )
                if name:
                    found[self.pool(role).key(name)].append(Known(table, measure, chance, other and usage_key(other)))
        return found

    def benchmark_candidates(self, table: ResultTable, known: dict[str, list[Known]]) -> dict[str, Candidate]:
        measures = [each for each in table.measures if not each.subject.benchmark]
        metrics = {name for each in measures[:20] if (name := table.named(Role.METRIC, each.subject)[0])}
        own = {self.pool(Role.BENCHMARK).key(each.benchmark) for each in table.subjects[:100] if each.benchmark}
        found = {}
        for key, each in self._of_table(table, Role.BENCHMARK).items():
            usual = usual_metrics(each.name)
            fit = max(
                (usual[one] for name in metrics for one in related(list(usual), metric_name(name).name.key)), default=0
            )
            evidence = agreement(table, measures, known.get(key, ()), Role.METRIC)
            evidence |= kinship(each.name, metrics) | {
                "usual metric": fit,
                "unusual metric": bool(usual and metrics and not fit),
                "a label of this table": key in own,
            }
            found[key] = replace(each, evidence=each.evidence | evidence)
        weigh_statements(found)
        facts = {"none": True, "none, among others": bool(own), "none, uncaptioned": not table.around.caption}
        facts["none, for a cost"] = bool(metrics) and all(
            is_a("cost metric", name) or mentions("time", name) for name in metrics
        )
        in_caption = sum("known, in the caption's opening" in each.evidence for each in found.values())
        return found | {NONE: Candidate("", "", {**facts, **graded("none, in the caption", in_caption, 1, 2, 3)})}

    def metric_candidates(
        self, table: ResultTable, benchmark: str | None, known: dict[str, list[Known]]
    ) -> dict[str, Candidate]:
        measures, pool = table.lacking_metrics[benchmark], self.pool(Role.METRIC)
        name = table.named(Role.BENCHMARK, measures[0].subject)[0]
        usual = usual_metrics(name) if name else {}
        registered = next((pool.key(each) for each in [implied_metric(name or "")] if each), None)
        candidates = dict(self._of_table(table, Role.METRIC))
        siblings = {each.metric: any(each.subsets) for each in table.subjects[:100] if each.metric}
        for usual_name in presumed(name) if name else ():
            key = pool.key(usual_name)
            candidates.setdefault(key, Candidate(usual_name, USUAL, pool.evidence_of(key, usual_name)))
        if listed := listed_metric(name, self._judge.cast) if name else None:
            key = pool.key(listed)
            candidates.setdefault(key, Candidate(listed, "the table of data sets", pool.evidence_of(key, listed)))
        said = said_of_benchmark(benchmark, listed, candidates, table.around.caption, pool)
        sibling_keys = {pool.key(each) for each in siblings}
        found = {}
        for key, each in candidates.items():
            if (fit := fit_of_values(each.name, measures)) is not None:
                evidence = fit | said[key] | agreement(table, measures, known.get(key, ()), Role.BENCHMARK)
                own = usual.get(metric_name(each.name).name.key, 0)
                evidence |= kinship(name, [each.name]) if name else {}
                evidence |= {
                    "usual for the benchmark": own,
                    "the registry's for the benchmark": registered == key,
                    "a label of this table, for another benchmark": key in sibling_keys and bool(benchmark),
                    "ever used for the benchmark": own > 0,
                    "unusual for the benchmark": bool(usual) and not own,
                    "a label of this table": key in sibling_keys,
                    "its mean is a label of this table": f"m{key}" in sibling_keys or f"mean{key}" in sibling_keys,
                    "said with the benchmark": bool(benchmark)
                    and pool.are_said_together(key, benchmark or "", table.around.caption),
                }
                found[key] = replace(each, evidence=each.evidence | evidence)
        facts = {"none": True, "none, uncaptioned": not table.around.caption, "none, among others": bool(siblings)}
        return found | {NONE: Candidate("", "", {**facts})}

    def choose(self, role: Role, candidates: dict[str, Candidate]) -> Choice | None:
        chances = dict(
            zip(candidates, self._judge.models[role].choose(each.evidence for each in candidates.values()), strict=True)
        )
        ranked = sorted(filter(None, chances), key=lambda key: -chances[key])
        if not ranked:
            return None
        # In "GTA5 → Cityscapes" the scores are measured on the second.
        targets = [key for key in ranked if any(candidates[key].evidence.get(sign) for sign in _TARGET)]
        if role is Role.BENCHMARK and targets and any(candidates[ranked[0]].evidence.get(sign) for sign in _SOURCE):
            chances[targets[0]] += chances[ranked[0]] * (targets[0] != ranked[0])
            ranked = sorted(ranked, key=lambda key: key != targets[0])
        # What the text says of the paper's metrics at large does not outweigh what a benchmark is always scored by.
        first = candidates[ranked[0]]
        is_loose = "an unknown plain word" in first.evidence or not any(map(first.evidence.get, _OF_THIS_TABLE))
        usual = next((key for key in ranked if candidates[key].evidence.get("the registry's for the benchmark")), None)
        if usual and is_loose and ranked[0] not in related(ranked, usual):
            return Choice(candidates[usual].name, USUAL, max(chances[usual], 0.5), candidates[ranked[0]].name)
        best, forms = candidates[ranked[0]], related(ranked, ranked[0])
        chance = sum(chances[key] for key in forms)
        akin = [
            key
            for key in ranked
            if (chances[key] > chance / 50 or candidates[key].place == "the caption")
            and (key in forms or _are_akin(best.name, candidates[key].name))
        ]
        # The caption's "top-1 accuracy" says more than the text's "accuracy".
        fuller = (each for key in akin if (each := candidates[key]).is_known_in_caption and each.name[len(best.name) :])
        best = best if best.is_known_in_caption else next(fuller, best)
        kin = tuple((candidates[key].name, chances[key]) for key in akin if candidates[key] is not best)
        # What the methods were trained on is often what they were tested on, but the caption does not say so.
        chance = min(chance, 0.5) if not TRAINED_ON.isdisjoint(best.evidence) else chance
        if role is Role.METRIC and (direction := usual_direction(best.name)):
            opposed = sum(
                chances[key] for key in ranked if usual_direction(candidates[key].name) not in (None, direction)
            )
            if 1 - opposed - chances[NONE] / 2 < _LEAST_CHANCE_OF_DIRECTION:
                return None
        rival = next(
            (candidates[key].name for key in ranked if key not in (*forms, *akin) and chances[key] > chance / 5), None
        )
        is_anchored = all(map(best.evidence.get, _CAPTIONED_AND_ANCHORED)) and "a plain word" not in best.evidence
        is_alone = role is Role.BENCHMARK and (is_anchored or any(map(best.evidence.get, _ALONE)))
        is_enough = chance >= (_LEAST_CHANCE / 5 if is_alone else _LEAST_CHANCE)
        return Choice(best.name, best.place, chance, rival, kin=kin) if is_enough else None

    def choose_benchmarks(self) -> None:
        lacking = [table for table in self.tables if any(not each.subject.benchmark for each in table.measures)]
        known = self.known(Role.BENCHMARK) if lacking else {}
        for table in lacking:
            candidates = self.benchmark_candidates(table, known)
            table.benchmark = or_stated(self.choose(Role.BENCHMARK, candidates), candidates.values())

    def choose_metrics(self) -> None:
        known = self.known(Role.METRIC) if any(table.lacking_metrics for table in self.tables) else {}
        for table in self.tables:
            for benchmark in table.lacking_metrics:
                candidates = self.metric_candidates(table, benchmark, known)
                table.metrics[benchmark] = as_stated(self.choose(Role.METRIC, candidates), candidates.values())

    def choose_all(self) -> None:
        """Twice, so that each table is also weighed against what was first chosen for the others."""
        for _ in range(1 + (len(self.tables) > 1)):
            self.choose_benchmarks()
            self.choose_metrics()
        for table in self.tables:
            for role, level, evidence in self.close_calls(table):
                chance = self._judge.models["close_call"].chances(evidence)["labels"]
                is_told = role is Role.BENCHMARK and lists_data_sets(level, table.benchmark)
                table.named_by_labels[role] = max(chance, _TOLD) if is_told else chance
            table.benchmark = self._in_full(Role.BENCHMARK, table.benchmark, table)
            table.metrics = {key: self._in_full(Role.METRIC, each, table) for key, each in table.metrics.items()}

    def close_calls(self, table: ResultTable) -> Iterator[tuple[Role, Level, Features]]:
        for role in (Role.BENCHMARK, Role.METRIC):
            if level := level_in_doubt(table, role):
                choice = table.benchmark if role is Role.BENCHMARK else next(filter(None, table.metrics.values()), None)
                candidate = choice and self._of_table(table, role).get(self.pool(role).key(choice.name))
                chosen = (choice, candidate or Candidate(choice.name, choice.place)) if choice else None
                yield role, level, close_call_evidence(level, role, table, chosen, self.tables, self._judge)

    def _in_full(self, role: Role, choice: Choice | None, table: ResultTable) -> Choice | None:
        if choice is None or choice.place == USUAL:
            return choice
        forms = self.extents.forms(role, choice, table.around.caption)
        chances = self._judge.models["extent"].choose(forms.values())
        name = self.pool(role).spelling(list(forms)[chances.index(max(chances))])
        if role is Role.BENCHMARK:
            name = with_variant(name, table.around.caption)
            name = full if is_benchmark(full := in_full(name, role, self._judge.cast)) else name
        if role is Role.METRIC and (plain := _without_its_object(name)):
            return replace(choice, name=plain)
        is_turned = role is Role.METRIC and usual_direction(choice.name) not in (None, usual_direction(name))
        is_cut = (
            role is Role.METRIC and choice.place == "the caption" and is_metric(choice.name) and name in choice.name
        )
        if name == choice.name or is_turned or is_cut:
            return choice
        core = choice.name if len(name) > len(choice.name) else None
        return replace(choice, name=name, core=core, rival=choice.name if choice.rival == name else choice.rival)
