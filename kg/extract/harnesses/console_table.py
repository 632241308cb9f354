"""The table that lm-evaluation-harness prints, with the line of arguments above it.

Each run is put into the layout of its results file and read as one, so that the two agree. lmms-eval and lighteval
print the same table.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from kg.extract.fields import Fields, Settings, name, number
from kg.extract.harnesses import lighteval, lm_eval
from kg.extract.harnesses.arguments import joined, parse_arguments
from kg.extract.harnesses.collector import ResultCollector
from kg.extract.harnesses.vocabulary import is_listed, task_named, words_in
from kg.names import benchmark_name
from kg.read.document import Document
from kg.read.lines import squeeze
from kg.read.pipe_table import is_rule
from kg.records import Extraction, Notice, ReportRecord, ResultRecord

_HEADER = re.compile(
    r"\| *+(?:Tasks?|Groups) *+\| *+Version *+\|(?: *+Filter *+\|)?(?: *+n-shot *+\|)? *+Metric *+\|(?: *+\|)?"
    r" *+Value *+\|(?: *+(?:Stderr\w*+)? *+\|){0,8}[ \t`]*+$",
    re.MULTILINE,
)
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]")
_BACK_END = re.compile(r"(?<![\w./-])([\w./-]++) \((?=\)|\{|[\w.-]++=|None\))")
_LIMIT = "), limit: "
_DICT_KEY = re.compile(r"(?:^\{|(?<=,) )'(\w+)': ")
_METRIC = re.compile(r"[^\W_][^,]*")
_ARROWS = {"↑": True, "↓": False}
_LMMS_EVAL = re.compile(r"lmms[-_]eval|Stderr_CLT", re.IGNORECASE)
_LIGHTEVAL_TASK = re.compile(r"(.+)[:|](\d{1,4})")


@dataclass(slots=True)
class _Task:
    shown: str
    depth: int
    version: str
    is_group: bool
    rows: list[tuple[int, dict[str, str]]] = field(default_factory=list)
    """Each with its line, and its cells by their headings."""
    members: list["_Task"] = field(default_factory=list)
    name: str = ""


@dataclass(slots=True)
class _Run:
    line: int
    config: Fields
    is_lmms_eval: bool
    tasks: list[_Task] = field(default_factory=list)
    lines: set[int] = field(default_factory=set)
    faults: list[tuple[str, str]] = field(default_factory=list)


def recognises(document: Document) -> bool:
    return "Version" in (document.text or "") and bool(_HEADER.search(_text(document))) and bool(_runs(document))


def lines_read(document: Document) -> set[int]:
    return {line for run in _runs(document) for line in run.lines}


def extract(document: Document) -> Extraction:
    collector, runs = ResultCollector(), _runs(document)
    for run in runs:
        for fault in run.faults:
            collector.refuse(*fault)
        report = ReportRecord("run" if len(runs) == 1 else f"run at line {run.line}")
        collector.results += (replace(each, report=report) for each in _results(run, document, collector))
    methods = list(dict.fromkeys(each.method.name for each in collector.results))
    return collector.extraction(f"Console output for {methods[0]}" if len(methods) == 1 else "Console output")


def _text(document: Document) -> str:
    return _COLOUR.sub("", document.text or "")


def _runs(document: Document) -> list[_Run]:
    """A line of arguments holds for the next table of tasks, and for the table of groups below that."""
    runs: list[_Run] = []
    config: Fields = {}
    headings: list[str] = []
    skipped = last = 0
    text = _text(document)
    is_lmms_eval = not document.name.lower().endswith(".md") and bool(_LMMS_EVAL.search(text))
    for line, written in enumerate(text.split("\n"), 1):
        if found := _HEADER.search(written):
            headings = [each.strip() for each in found[0].split("|")[1:-1]]
            if config or not runs or headings[0] != "Groups":
                runs.append(_Run(line, config, is_lmms_eval or "offset" in config or "Stderr_CLT" in headings))
            runs[-1].lines.add(line)
            config, skipped, last = {}, written.count("|") - len(headings), line
        elif stated := _config(written):
            headings, config = [], stated
        elif headings and "|" in written:
            cells = written.split("|")[skipped:]
            is_barred = written.lstrip("# \t").startswith("|")
            fits = len(cells) == len(headings) + 1
            # Blank lines and a log's other lines may come between the rows, but another table's do not go on with it.
            if (line == last + 1 and (fits or is_barred)) or (fits and _has_score(headings, cells)):
                runs[-1].lines.add(last := line)
                if cells and not is_rule("|".join(cells)):
                    _add_row(runs[-1], headings, cells, line)
            elif is_barred and not is_rule(written):
                headings = []
    return [run for run in runs if run.tasks or run.faults]


def _has_score(headings: list[str], cells: list[str]) -> bool:
    return number(cells[headings.index("Value")]) is not None


def _config(line: str) -> Fields:
    """From `hf (pretrained=…), gen_kwargs: (…), limit: None, num_fewshot: 5, batch_size: 8`."""
    start, limit, rest = squeeze(line).rpartition(_LIMIT)
    if not limit or "num_fewshot: " not in rest or not (found := _BACK_END.search(start)):
        return {}
    model, _, generation = start[found.end() :].partition("), gen_kwargs: (")
    others = parse_arguments(f"limit={rest.strip('` ')}".replace(": ", "="))
    return {**others, "model": found[1], "model_args": _arguments(model), "gen_kwargs": _arguments(generation)}


def _arguments(text: str) -> str:
    """A printed mapping that holds an object, such as `torch.float16`, is no literal."""
    is_unread = text.startswith("{'") and not parse_arguments(text)
    return _DICT_KEY.sub(r"\1=", text.removesuffix("}")) if is_unread else text


def _add_row(run: _Run, headings: list[str], cells: list[str], line: int) -> None:
    """`cells` ends in what follows the last bar."""
    if len(cells) != len(headings) + 1:
        cause = f"the row has {len(cells) - 1} closed cells where the header has {len(headings)}"
        run.faults.append((cause, f"line {line}"))
        if not cells[0].strip():
            return
    plain = [each.strip(" \t*`") for each in cells]
    row = dict(zip(headings, plain, strict=False))
    row["arrow"] = next((each for each in plain if each in _ARROWS), "")
    if plain[0]:
        indent = re.match(r" *-(?= )", cells[0])
        shown = name(plain[0].removeprefix("- "))
        run.tasks.append(_Task(shown, indent.end() if indent else 0, row.get("Version", ""), headings[0] == "Groups"))
    if len(cells) != len(headings) + 1 or not (row["Metric"] or row["Value"]):
        return
    if run.tasks and _METRIC.fullmatch(row["Metric"]):
        run.tasks[-1].rows.append((line, row))
    else:
        run.faults.append(("the row does not name its task and its metric", f"line {line}"))


def _named_tasks(run: _Run) -> list[_Task]:
    """Each task once, under the name that the results file gives it."""
    groups = {task.shown for task in run.tasks if task.is_group}
    printed = {task.shown for task in run.tasks if not task.is_group}
    tasks = [task for task in run.tasks if not (task.is_group and task.shown in printed)]
    roots: list[_Task] = []
    above: list[_Task] = []
    for task in tasks:
        above = [each for each in above if each.depth < task.depth]
        # Some releases print members under a task that is not their group.
        is_member = above and (not groups or above[-1].shown in groups)
        (above[-1].members if is_member else roots).append(task)
        above.append(task)
    waiting = [(task, "mmlu" if is_listed("part of MMLU", task.shown) else "") for task in roots]
    while waiting:
        task, owner = waiting.pop()
        task.name = (
            f"{owner}_{task.shown.replace(' ', '_')}" if owner and not _is_kin(task.shown, owner) else task.shown
        )
        whole = sum(_is_kin(each.shown, task.shown) or _is_known(each.shown) for each in task.members)
        # The table shows `mmlu_anatomy` by its alias, `anatomy`.
        owner = owner or (task.name if whole * 2 <= len(task.members) else "")
        waiting += ((member, owner) for member in task.members)
    return tasks


def _is_kin(task: str, group: str) -> bool:
    return words_in(task)[:1] == words_in(group)[:1]


def _is_known(task: str) -> bool:
    return benchmark_name(task_named(task).benchmark).is_registered


def _is_scored_by_likelihood(task: _Task) -> bool:
    """The arguments of generation bear on no such task. A task of the user's own may call anything `acc`."""
    is_known = _is_known(task.name) or _is_known(task.name.partition("_")[0])
    return is_known and all(
        row.get("n-shot") and is_listed("scored by likelihood", row["Metric"]) for _, row in task.rows
    )


def _lighteval_key(shown: str) -> str:
    found = _LIGHTEVAL_TASK.fullmatch(shown)
    if not found:
        return shown
    suite, _, task = found[1].partition(":")
    return f"{suite}|{task}|{found[2]}" if task and is_listed("lighteval suite", suite) else f"{found[1]}|{found[2]}"


def _as_file(run: _Run, tasks: list[_Task], lines: dict[str, int], collector: ResultCollector) -> Fields:
    """`lines` gains the line of each place in that layout."""
    blocks: dict[str, dict[str, dict[str, object]]] = defaultdict(lambda: defaultdict(dict))
    shots: dict[str, str] = {}
    for task in tasks:
        scores = blocks["results"][task.name]
        for line, row in task.rows:
            suffix = f",{row['Filter'] or 'none'}" if "Filter" in row else ""
            key = row["Metric"] + suffix
            if scores.setdefault(key, row["Value"]) != row["Value"]:
                collector.refuse(f"'{task.shown}' has another score by this metric above", f"line {line}")
                continue
            lines.setdefault(f"results.{name(task.name)}.{name(key)}", line)
            lines.setdefault(f"results.{name(task.name)}", line)
            scores |= {f"{row['Metric']}_{each.lower()}{suffix}": row[each] for each in row if "Stderr" in each}
            blocks["higher_is_better"][task.name][row["Metric"]] = _ARROWS.get(row["arrow"])
            shots[task.name] = row.get("n-shot", "")
        if task.members or task.is_group:
            blocks["groups"][task.name] = scores
        elif not run.is_lmms_eval and _is_scored_by_likelihood(task):
            blocks["configs"][task.name]["output_type"] = "loglikelihood"
    return {
        **blocks,
        **({"lmms_eval_version": None} if run.is_lmms_eval else {}),
        "config": run.config,
        "n-shot": shots,
        "versions": {task.name: task.version for task in tasks if number(task.version) is not None},
        "group_subtasks": {task.name: [each.name for each in task.members] for task in tasks if task.members},
    }


def _results(run: _Run, document: Document, collector: ResultCollector) -> Iterator[ResultRecord]:
    tasks = _named_tasks(run)
    if not any(task.rows for task in tasks):
        return
    is_lighteval = not run.config and all(_LIGHTEVAL_TASK.fullmatch(each.name) or each.name == "all" for each in tasks)
    for task in tasks if is_lighteval else ():
        task.name = _lighteval_key(task.name)
    lines: dict[str, int] = {}
    data = _as_file(run, tasks, lines, collector)
    found = (lighteval if is_lighteval else lm_eval).extract(Document(document.name, json.dumps(data).encode()))
    collector.notices += (
        Notice(each.message, f"line {lines.get(each.locator or '', run.line)}", each.refused) for each in found.notices
    )
    shown = {name(task.name): task.shown for task in tasks}
    for result in found.results:
        yield replace(
            result,
            written=replace(result.written, benchmark=shown[result.written.benchmark]),
            locator=f"line {lines[result.locator]}",
            settings=tuple(_as_printed(dict(result.settings), run).items()),
            table=f"line {lines[result.table]}",
        )


def _as_printed(settings: Settings, run: _Run) -> Settings:
    """Without what only the results file records. "0.4 or later" would seem to differ from any stated version."""
    settings.pop("task_definition", None)
    if not settings.get("harness_version", "").startswith("before"):
        settings.pop("harness_version", None)
    # A run whose arguments are not known may have been on ten items.
    return settings if run.config else joined(settings, {"notes": "arguments not recorded"})
