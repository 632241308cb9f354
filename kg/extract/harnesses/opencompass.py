"""OpenCompass's summary: `dataset`, `version`, `metric`, `mode` and a column for each model, in any of its forms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kg.extract.cells import is_missing
from kg.extract.fields import Settings, count, digest, name, settings_of
from kg.extract.harnesses.arguments import joined
from kg.extract.harnesses.collector import ResultCollector
from kg.extract.harnesses.opencompass_config import dumps_for
from kg.extract.harnesses.opencompass_run import HARNESS, ConfiguredRun
from kg.extract.harnesses.vocabulary import (
    is_label,
    is_listed,
    is_proportion,
    method_for,
    own_unit,
    score_direction,
    task_named,
)
from kg.names import setting_key
from kg.names.benchmarks import implied_metric
from kg.read.delimited import delimited_rows
from kg.read.document import Document
from kg.read.lines import Line, filled_lines
from kg.read.pipe_table import split_at_pipes
from kg.records import (
    BenchmarkRecord,
    Extraction,
    MethodRecord,
    MetricRecord,
    Notice,
    ReportRecord,
    ResultRecord,
    Written,
)

_GAP = r'[ \t,;|"]{1,200}+'
_HEADER = re.compile(rf'^[ \t|"#]*+dataset({_GAP})version{_GAP}metric{_GAP}mode{_GAP}\S', re.MULTILINE)
_COMMENTED = re.compile(r"^# ?dataset\b", re.MULTILINE)
_COMMENT = re.compile(r"^#", re.MULTILINE)
_RULE = re.compile(r"[-|:+ ]+")
_PROMPT_HASH = re.compile(r"[0-9a-f]{1,6}|-")
_SUMMARY = re.compile(r"(summary_\d{8}_\d{6})\.csv")
_LABELS = 4

_CLASS_PATH = re.compile(r"^opencompass\.models\.[\w.]*?[A-Z][A-Za-z0-9]*_")
_SHOTS = re.compile(r"[-_](\d{1,3})[-_]?shots?$")
_AUTHOR = re.compile(r"^lukaemon_(?=mmlu_)")
_RUNS = re.compile(r" \((\d{1,6}) runs average\)$")
_REPEAT = re.compile(r"(?<=.)[-_]run_?(\d{1,4})$")
# AISBench, a fork, prints the hits and the items after a score.
_TALLY = re.compile(r"(?<=\d) \([\d.]{1,20}/([\d.]{1,20})\)$")
_FRACTIONAL = re.compile(r"\d+[.,]0*[1-9]")
_PASS = re.compile(r"^\w+_(?=pass@\d+$)")
_WEIGHTED = "weighted_average"
_MEANS = ("naive_average", _WEIGHTED)
_UNRECORDED = {"unrecorded": "test_range, generation arguments, judge"}
_UNCONFIGURED = (
    "a summary shows neither `test_range` nor the model's generation arguments nor the judge, so its results are "
    "not ranked with another run's: keep the run's `configs` folder beside its `summary` folder, or name "
    "the setup of like runs with --set configuration=NAME"
)


@dataclass(frozen=True, slots=True)
class _Row:
    line: Line
    cells: list[str]


@dataclass(frozen=True, slots=True)
class _Table:
    header: _Row
    rows: list[_Row]
    is_aligned: bool


def recognises(document: Document) -> bool:
    text = document.text or ""
    return "mode" in text and _HEADER.search(text) is not None and bool(lines_read(document))


def lines_read(document: Document) -> set[int]:
    return {row.line.number for table in _tables(document.text or "") for row in (table.header, *table.rows)}


def extract(document: Document) -> Extraction:
    dumps, faults = dumps_for(document)
    collector, run = ResultCollector(notices=faults), ConfiguredRun(dumps, document)
    seen: set[tuple[object, ...]] = set()
    # The text file prints its table three times, and the aligned copy drops a hash's leading zeros.
    for table in sorted(_tables(document.text or ""), key=lambda table: table.is_aligned):
        for result in _results(table, run, collector):
            mode = dict(result.settings).get("mode")
            key = (result.written.method, result.written.benchmark, result.metric, mode, result.value)
            if key not in seen:
                seen.add(key)
                collector.results.append(_as_vouched_for(result, document))
    collector.notices += _unrecorded_notices(collector.results, bool(dumps))
    _take_copies(document)
    return collector.extraction("OpenCompass summary")


def _as_vouched_for(result: ResultRecord, document: Document) -> ResultRecord:
    """A user who names the configuration says that the runs under that name are alike."""
    if "configuration" not in (setting_key(key) for key, _ in document.hints.settings):
        return result
    return replace(result, settings=tuple(pair for pair in result.settings if pair[0] != "unrecorded"))


def _unrecorded_notices(results: Sequence[ResultRecord], is_configured: bool) -> list[Notice]:
    firsts: dict[str, str] = {}
    for result in results:
        if missing := dict(result.settings).get("unrecorded"):
            firsts.setdefault(missing, result.locator)
    if not is_configured:
        return [Notice(_UNCONFIGURED)] if firsts else []
    return [
        Notice(f"the run's configuration leaves open: {missing}; such results are not ranked with another run's", place)
        for missing, place in firsts.items()
    ]


def _take_copies(document: Document) -> None:
    """A run writes its summary in three files, which must not count as three runs."""
    found = _SUMMARY.fullmatch(document.name)
    for path in (f"{found[1]}.md", f"{found[1]}.txt") if found else ():
        text = document.decode(document.consult(path) or b"", path)
        if text and _cells(text) == _cells(document.text or ""):
            document.include(path)


def _cells(text: str) -> set[tuple[str, ...]]:
    return {tuple(row.cells) for table in _tables(text) if not table.is_aligned for row in (table.header, *table.rows)}


def _split(line: Line, delimiter: str) -> list[str]:
    if delimiter == "|":
        return split_at_pipes(line.text)
    if delimiter.startswith(" "):
        return re.split(r"\s{2,}" if len(delimiter) > 1 else r"\s+", line.raw.strip())
    return [cell.strip() for row in delimited_rows(line.raw, delimiter) for cell in row.cells]


def _tables(text: str) -> list[_Table]:
    tables: list[_Table] = []
    delimiter, last = "", 0
    for line in filled_lines(_COMMENT.sub("", text) if _COMMENTED.search(text) else text):
        if found := _HEADER.match(line.raw):
            delimiter = next((each for each in "|,;\t" if each in found[1]), found[1][:2])
            tables.append(_Table(_Row(line, _split(line, delimiter)), [], delimiter.startswith(" ")))
        elif not delimiter or _RULE.fullmatch(line.text):
            pass
        elif _is_row(cells := _split(line, delimiter), tables[-1], line.number == last + 1):
            tables[-1].rows.append(_Row(line, cells))
        else:
            delimiter = ""
        last = line.number
    return [table for table in tables if any(_is_own(row.cells) for row in table.rows)]


def _is_own(cells: list[str]) -> bool:
    """Another table with these headings has no such modes."""
    return len(cells) > _LABELS and is_listed("OpenCompass mode", cells[3])


def _is_row(cells: list[str], table: _Table, is_adjacent: bool) -> bool:
    """A damaged row is one too, so that it is refused and the rows below it are read."""
    if _is_own(cells) or len(cells) < 2:
        return len(cells) > 1
    return is_adjacent and (not table.is_aligned or bool(_PROMPT_HASH.fullmatch(cells[1])))


def _results(table: _Table, run: ConfiguredRun, collector: ResultCollector) -> Iterator[ResultRecord]:
    headings = table.header.cells
    sizes = next((at for at, each in enumerate(headings) if is_listed("number of items", each)), None)
    models = {
        at: _method(name(heading), run)
        for at, heading in enumerate(headings)
        if at >= _LABELS and at != sizes and heading
    }
    collector.notices += [notice for _, notices in models.values() for notice in notices]
    rows = list(_sound_rows(table, collector))
    items = {at: _items(rows, at, sizes) for at in models}
    rows = list(_score_rows(rows, collector))
    subjects = _subjects(rows)
    for row in rows:
        members = subjects.get(row.cells[0], ())
        for at, (method, _) in models.items():
            text = row.cells[at]
            if (value := collector.printed_score(_TALLY.sub("", text), row.line.locator)) is not None:
                configured = run.settings(name(headings[at]), name(row.cells[0]))
                result = _result(row, members, method, headings[at], value, text, configured)
                parts = [items[at].get(dataset, 0) for dataset in {each.cells[0] for each in members or [row]}]
                size = sum(parts) if all(parts) else None
                settings = (*result.settings, *settings_of({"items": size}).items())
                yield replace(result, settings=settings, sample_size=size, table=table.header.line.locator)


def _method(heading: str, run: ConfiguredRun) -> tuple[str, list[Notice]]:
    """The command line names a column after the base model alone, whichever adapter it loads."""
    model = run.model(heading)
    made_up = name(model.get("path")).rpartition("/")[2] + "_hf"
    adapter = name(model.get("peft_path")) if heading.startswith(made_up) else ""
    return method_for(adapter or _CLASS_PATH.sub("", heading), run.document)


def _metric(row: _Row) -> str:
    return _RUNS.sub("", row.cells[2])


def _items(rows: Sequence[_Row], at: int, sizes: int | None) -> dict[str, int]:
    """The size of each data set for the model in a column. A group's own is only the mean of its subjects'."""
    stated: dict[str, int] = {}
    for row in filter(_version, rows):
        is_size = is_label(_metric(row), "a size", HARNESS) and _is_count(row)
        tally = _TALLY.search(row.cells[at])
        own = tally[1] if tally else row.cells[at] if is_size else None
        if size := count(own) or (sizes and count(row.cells[sizes])):
            stated[row.cells[0]] = size
    return stated


def _score_rows(rows: Sequence[_Row], collector: ResultCollector) -> Iterator[_Row]:
    """A group of standard deviations prints one under each metric of its subjects, too."""
    spreads = {row.cells[0] for row in rows if is_label(row.cells[2], "a spread", HARNESS) and not _version(row)}
    scored = {row.cells[0] for row in rows if not _is_count(row)}
    for row in rows:
        if row.cells[0] in spreads:
            collector.notices.append(Notice("standard deviations over a group's subjects give no result"))
        elif _is_count(row) and row.cells[0] in scored:
            collector.notices.append(Notice("rows that count items give no result"))
        else:
            yield row


def _is_count(row: _Row) -> bool:
    """A `total` of 45.20 is a score."""
    is_whole = _RUNS.search(row.cells[2]) or not any(_FRACTIONAL.match(cell) for cell in row.cells[_LABELS:])
    return bool(is_whole) and any(is_label(_metric(row), kind, HARNESS) for kind in ("a count", "a size"))


def _sound_rows(table: _Table, collector: ResultCollector) -> Iterator[_Row]:
    width = len(table.header.cells)
    for row in table.rows:
        if all(not cell or is_missing(cell) for cell in row.cells[1:]):
            # A heading, or a data set that was not run: the summary prints both alike.
            if re.match(r"\w", row.cells[0]):
                collector.notices.append(Notice("rows without a metric or a score give no result"))
        elif len(row.cells) < width or any(row.cells[width:]):
            collector.refuse(f"the row has {len(row.cells)} cells where the header has {width}", row.line.locator)
        elif not all(cell and not is_missing(cell) for cell in (row.cells[0], row.cells[2])):
            collector.refuse("the row does not name its data set and its metric", row.line.locator)
        else:
            yield row


def _version(row: _Row) -> str:
    return "" if is_missing(row.cells[1]) else row.cells[1]


def _subjects(rows: Sequence[_Row]) -> dict[str, list[_Row]]:
    """The rows that each group's mean may rest on. `mmlu-stem` has those of `mmlu`, and `mmlu_pro` has its own."""
    groups = {row.cells[0] for row in rows if not _version(row)}
    members: dict[str, list[_Row]] = defaultdict(list)
    for row in filter(_version, rows):
        dataset = _AUTHOR.sub("", row.cells[0])
        starts = [dataset[: found.start()] for found in re.finditer("[-_]", dataset)]
        if group := next((start for start in reversed(starts) if start in groups), None):
            members[group].append(row)
    return {group: members.get(group) or members.get(group.partition("-")[0], []) for group in groups}


def _averaged_metric(benchmark: str, subjects: Sequence[_Row]) -> str | None:
    """A group's mean is over the first metric of each subject."""
    firsts = {row.cells[0]: _metric(row) for row in reversed(subjects)}
    metrics = set(firsts.values())
    return metrics.pop() if len(metrics) == 1 else None if metrics else implied_metric(benchmark)


def _result(
    row: _Row,
    subjects: Sequence[_Row],
    method: str,
    heading: str,
    value: Decimal,
    text: str,
    configured: Settings | None,
) -> ResultRecord:
    dataset, _, written_metric, mode = map(name, row.cells[:_LABELS])
    repeat, unnumbered = _REPEAT.search(dataset), _REPEAT.sub("", dataset)
    shots, runs = _SHOTS.search(unnumbered), _RUNS.search(written_metric)
    task = task_named(_SHOTS.sub("", _AUTHOR.sub("", unnumbered)) or dataset, "opencompass")
    metric = _RUNS.sub("", written_metric)
    if metric in _MEANS:
        metric = _averaged_metric(task.benchmark, subjects) or metric
    metric = _PASS.sub("", metric)
    hashes = sorted({f"{each.cells[0]} {_version(each)}" for each in subjects})
    # The configuration knows a group's subjects, where the summary may list only some.
    version = _version(row) or (digest("\n".join(hashes).encode()) if hashes and not configured else None)
    stated = {
        "shots": shots and shots[1],
        "run": repeat and repeat[1],
        "task": task.variant,
        "averaging": "weighted" if written_metric == _WEIGHTED else None,
    }
    stated |= {"harness": HARNESS, "version": version, "mode": None if mode == "unknown" else mode}
    return ResultRecord(
        MethodRecord(method),
        BenchmarkRecord(task.benchmark),
        MetricRecord(
            metric, score_direction(metric, task.benchmark), "percent" if is_proportion(metric) else own_unit(metric)
        ),
        value,
        Written(name(heading), dataset, written_metric, text),
        row.line.locator,
        settings=tuple(joined(settings_of(stated), configured or _UNRECORDED).items()),
        report=ReportRecord("run"),
        runs=int(runs[1]) if runs and int(runs[1]) > 1 else None,
    )
