"""Records of Every Eval Ever: one, an array of them, or one on each line."""

import re
from collections.abc import Iterator

from kg.errors import DocumentError
from kg.extract.harnesses.every_eval_ever.measures import metric_record, subject_of
from kg.extract.harnesses.every_eval_ever.protocol import settings_for
from kg.extract.harnesses.fields import Fields, count, day, mapping, name, number, spelled
from kg.extract.harnesses.harvest import Harvest, standard_error
from kg.read.data import head, load_json, whole_text
from kg.read.document import Document
from kg.records import BenchmarkRecord, Extraction, MethodRecord, Notice, ReportRecord, ResultRecord, RunBy, Written

NEWEST_SCHEMA = (0, 3)
_RESULTS = re.compile(r'"evaluation_results"\s*:\s*\[')
_OWN_MARK = re.compile(r'"(?:schema_version|evaluation_id|evaluation_name)"\s*:\s*"')
_RETRIEVED = re.compile(r'"retrieved_timestamp"\s*:\s*["\d]')
_NEXT_RECORD = re.compile(r"\}[ \t]*\n\s*\{")
_RUN_BY = {"first_party": RunBy.AUTHORS, "third_party": RunBy.INDEPENDENT}


def recognises(document: Document) -> bool:
    start = head(document)
    is_json = start.lstrip("[ \t\n").startswith("{")
    return is_json and bool(_OWN_MARK.search(start) and (_RESULTS.search(start) or _RETRIEVED.search(start)))


def _records(text: str, harvest: Harvest) -> Iterator[tuple[str, object]]:
    """Each record, with the start of its locators."""
    try:
        data = load_json(text)
    except DocumentError:
        if not (_NEXT_RECORD.search(text) and _OWN_MARK.search(text.lstrip().partition("\n")[0])):
            raise
        for line_number, line in enumerate(text.split("\n"), 1):
            try:
                if line.strip():
                    yield f"line {line_number}: ", load_json(line)
            except DocumentError as error:
                harvest.refuse(error.cause, f"line {line_number}")
    else:
        yield from ((f"[{i}].", each) for i, each in enumerate(data)) if isinstance(data, list) else [("", data)]


def extract(document: Document) -> Extraction:
    harvest, titles = Harvest(), set()
    for place, loaded in _records(whole_text(document), harvest):
        record = mapping(loaded)
        entries, method = record.get("evaluation_results"), _method(mapping(record, "model_info"))
        if not method:
            harvest.refuse("the record names no model", f"{place}model_info")
            continue
        if not isinstance(entries, list):
            harvest.refuse("the record has no list of results", f"{place}evaluation_results")
            continue
        titles.add(name(record.get("evaluation_id")))
        harvest.notices += _version_notices(name(record.get("schema_version")))
        for index, entry in enumerate(entries):
            _read_entry(record, mapping(entry), method, place, f"{place}evaluation_results[{index}]", harvest)
    return harvest.extraction(titles.pop() or None if len(titles) == 1 else None)


def _version_notices(version: str) -> list[Notice]:
    if tuple(map(int, re.findall(r"[0-9]+", version)[:2])) <= NEWEST_SCHEMA:
        return []
    known = ".".join(map(str, NEWEST_SCHEMA))
    return [Notice(f"schema {version} is newer than {known}, and is read as far as it can be", "schema_version")]


def _method(model: Fields) -> str:
    """The hub's id is the same in every source, while the name is each source's own."""
    owner, _, rest = name(model.get("id")).partition("/")
    if rest and owner.lower() != "unknown":
        return f"{owner}/{rest}"
    return name(model.get("name")) or rest or owner


def _run_by(source: Fields) -> RunBy | None:
    exact = name(mapping(source, "additional_details").get("run_by"))
    return RunBy(exact) if exact in list(RunBy) else _RUN_BY.get(name(source.get("evaluator_relationship")))


def _spread(uncertainty: Fields) -> str | None:
    """In words, whatever is not a standard error."""
    interval, parts = mapping(uncertainty, "confidence_interval"), []
    lower, upper, level = (number(interval.get(key)) for key in ("lower", "upper", "confidence_level"))
    if lower is not None and upper is not None:
        parts.append(f"confidence interval {lower} to {upper}" + (f" at level {level}" if level else ""))
    if (deviation := number(uncertainty.get("standard_deviation"))) is not None:
        parts.append(f"standard deviation {deviation}")
    return "; ".join(parts) or None


def _read_entry(record: Fields, entry: Fields, method: str, place: str, locator: str, harvest: Harvest) -> None:
    details, config = mapping(entry, "score_details"), mapping(entry, "metric_config")
    data = mapping(entry, "source_data") or mapping(record, "source_data")
    source = mapping(record, "source_metadata")
    subject = subject_of(entry, name(data.get("dataset_name")), name(source.get("source_name")))
    if "score" not in details or subject is None:
        harvest.refuse("the result has no " + ("score" if "score" not in details else "evaluation_name"), locator)
        return
    locator += ".score_details.score"
    if (value := harvest.score(details["score"], locator)) is None:
        return
    lowest = number(config.get("min_score"))
    if value == -1 and (lowest is None or lowest >= 0):
        harvest.missing.append(locator)
        return
    uncertainty = mapping(details, "uncertainty")
    settings = settings_for(record, entry) | ({"task": subject.variant} if subject.variant else {})
    split = settings.pop("eval_split", None) or spelled(
        data.get("hf_split") or mapping(data, "additional_details").get("split")
    )
    harvest.results.append(
        ResultRecord(
            method=MethodRecord(method),
            benchmark=BenchmarkRecord(subject.benchmark, size=count(data.get("samples_number")) or None),
            metric=metric_record(subject.metric, config),
            value=value,
            written=Written(
                name(mapping(record, "model_info").get("name")) or method,
                name(entry.get("evaluation_name")) or subject.benchmark,
                subject.metric,
                str(details["score"]),
            ),
            locator=locator,
            split=split or None,
            settings=tuple(settings.items()),
            report=ReportRecord(place.rstrip(".: ") or "record"),
            run_by=_run_by(source),
            stderr=standard_error(mapping(uncertainty, "standard_error").get("value")),
            sample_size=count(uncertainty.get("num_samples")) or None,
            date=day(entry.get("evaluation_timestamp") or record.get("evaluation_timestamp")),
            note=_spread(uncertainty),
            table=place,
        )
    )
