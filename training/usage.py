"""Counts how the field's papers use each name, and writes ontology/usage.tsv.

The names come from the entries of Papers with Code, and from the tables as the present weights read them.
"""

import argparse
import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from documents import Source, labelled

from kg.extract.tables.doubts import SURE
from kg.extract.tables.interpreter import Interpreter
from kg.extract.tables.labels import read_label
from kg.extract.tables.methods import clean_name
from kg.extract.tables.subjects import is_summary
from kg.extract.tables.words import is_a, sample, unbracketed
from kg.extract.weights import fitted
from kg.names import benchmark_name, metric_name
from kg.names.usage import SIZE_CLASSES, size_class, usage_key
from kg.read.document import Document
from kg.read.table import Reading
from kg.records import Role
from kg.resources import ONTOLOGY

_LONGEST = 40
_HEADER = """\
# In how many papers a name has each role; a benchmark's usual metrics; how large a metric's values are.
# Counted by training/usage.py on the papers and Papers with Code entries of the SOTA? task (SimpleText, CLEF 2024).
key\tspelling\t{roles}\tmetrics\tsizes
"""


@dataclass
class Seen:
    """What one paper shows."""

    names: set[tuple[str, Role]] = field(default_factory=set)
    pairs: set[tuple[str, str]] = field(default_factory=set)
    sizes: set[tuple[str, int]] = field(default_factory=set)

    def add_measure(self, benchmark: str | None, metric: str | None, value: float | None) -> None:
        benchmark = benchmark and benchmark_name(benchmark).name.spelling
        named = metric_name(metric).name if metric else None
        self.names |= {(benchmark, Role.BENCHMARK)} if benchmark else set()
        self.names |= {(named.spelling, Role.METRIC)} if named else set()
        if benchmark and named:
            self.pairs.add((usage_key(benchmark), named.preferred or named.spelling))
        if named and value is not None:
            self.sizes |= {(usage_key(name), size_class(value)) for name in (named.spelling, named.preferred) if name}

    def add_entries(self, text: str) -> None:
        for entry in (each["LEADERBOARD"] for each in ast.literal_eval(text.strip())):
            number = re.search(r"-?\d*\.?\d+", str(entry["Score"]))
            if not re.search("(?i)param|flops|macs", entry["Metric"]):
                metric = read_label(unbracketed(entry["Metric"]))
                self.add_measure(
                    unbracketed(entry["Dataset"]),
                    None if is_summary(metric.core) else metric.core,
                    number and float(number[0]),
                )

    def add_tables(self, reading: Reading) -> None:
        interpreter = Interpreter(reading, Document("", b""), fitted())
        for outcome in interpreter.outcomes[:20]:
            with outcome.guarded():
                interpreter.read_blocks(outcome)
            for table in outcome.blocks:
                sure = [level for level in table.grid.levels if level.chances[level.role] >= SURE]
                for level in (level for level in sure if level.role not in (Role.BENCHMARK, Role.METRIC)):
                    for text in sample(level.labels, 40):
                        if level.role_of(text) is level.role:
                            self.names.add((unbracketed(clean_name(text).name), level.role))
                for measure in table.measures[:60] if len(sure) == len(table.grid.levels) else ():
                    self.add_measure(measure.subject.benchmark, measure.subject.metric, measure.middle)


def lines(papers: list[Seen]) -> Iterator[str]:
    roles: dict[str, Counter[Role]] = defaultdict(Counter)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    metrics: dict[str, Counter[str]] = defaultdict(Counter)
    sizes: Counter[tuple[str, int]] = Counter()
    for paper in papers:
        for key, role in {(usage_key(name), role) for name, role in paper.names}:
            roles[key][role] += 1
        for name, _ in sorted(paper.names):
            spellings[usage_key(name)][name] += 1
        for key, metric in sorted(paper.pairs):
            metrics[key][metric] += 1
        sizes.update(paper.sizes)
    for key, counts in sorted(roles.items()):
        spelling = spellings[key].most_common(1)[0][0]
        is_name = any(map(str.isalpha, key)) and len(key) <= _LONGEST and not is_a("plain value", spelling)
        if is_name and counts.total() >= (2 if counts[Role.BENCHMARK] else 3):
            usual = "|".join(f"{name}={n}" for name, n in metrics[key].most_common(8) if n > 1 and "|" not in name)
            classes = [sizes[key, size] for size in range(len(SIZE_CLASSES) + 1)]
            shown = "|".join(map(str, classes)) if sum(classes) >= 3 else ""
            yield "\t".join([key, spelling, *(str(counts[role] or "") for role in Role), usual, shown]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path, help="holds each repository's git directory as OWNER+NAME/repo")
    parser.add_argument("papers", type=Path, help="their ids, such as train/1202.2745v1, one on a line")
    parser.add_argument("--cache", type=Path, default=Path("build/readings"), help="keeps the documents as read")
    parser.add_argument("--unlabelled", action="store_true", help="before a fit: leave out the papers that it uses")
    given = parser.parse_args()
    left_out = {each.source for each in labelled()} if given.unlabelled else set()
    papers = []
    for source in (each for each in map(Source.in_field, given.papers.read_text().split()) if each not in left_out):
        papers.append(Seen())
        entries = replace(source, path=source.path.rpartition("/")[0] + "/annotations.json")
        papers[-1].add_entries(entries.content(given.mirror).decode())
        if reading := source.read(given.mirror, given.cache):
            papers[-1].add_tables(reading)
    (ONTOLOGY / "usage.tsv").write_text(
        _HEADER.format(roles="\t".join(Role)) + "".join(lines(papers)), encoding="utf-8"
    )


if __name__ == "__main__":
    main()
